// RUN: %cxx %allocator %s -o %t
// RUN: %t early
// RUN: %on-jemalloc %t

#include "FrozenClock.h"
#include "Testing.h"

#include <sys/wait.h>
#include <thread>
#include <unistd.h>

// This handler comes before the layer's own. jemalloc is still locked by then.
static void watchForks(int NumArguments) {
  if (NumArguments > 1)
    pthread_atfork(nullptr, nullptr, [] { freeAll(allocateMany(Short, 64 * KiB)); });
}
[[gnu::section(".preinit_array"), gnu::used]] static auto Early = watchForks;

int main() {
  void *Inherited = allocate(Hot);
  const Blocks Doomed = allocateMany(Short, 8 * MiB);
  const std::set<uintptr_t> Pages = rangesOf(Doomed);
  std::jthread Busy;
  for (int Round = 0; Round != 200; ++Round) {
    const pid_t Child = fork();
    if (Child == 0) {
      freeAll(Doomed);
      freeAll(allocateMany(Cold, MiB));
      std::thread([] { freeAll(allocateMany(Hot, MiB)); }).join();
      EXPECT(isIntact(Inherited));
      // A child that finds the pool's lock held places no more.
      if (Round == 0)
        EXPECT(residentBytes(Pages) < 4 * MiB && isIn(Hot, Inherited));
      _exit(0);
    }
    int Status = -1;
    EXPECT(waitpid(Child, &Status, 0) == Child && Status == 0);
    if (Round == 0)
      Busy = std::jthread([](std::stop_token Stop) {
        for (unsigned Bits = 0; !Stop.stop_requested(); ++Bits)
          freeAll(allocateMany(Placement::fromState(Bits), 16 * KiB));
      });
  }
  for (void *Block : Doomed)
    EXPECT(isIntact(Block));
}
