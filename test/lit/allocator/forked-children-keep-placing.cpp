// RUN: %cxx %allocator %s -o %t
// RUN: %t
// RUN: %on-jemalloc %t

#include "FrozenClock.h"
#include "Testing.h"

#include <sys/wait.h>
#include <thread>
#include <unistd.h>

int main() {
  void *Inherited = allocate(Hot);
  const Blocks Doomed = allocateMany(Short, 8 * MiB);
  const std::set<uintptr_t> Pages = rangesOf(Doomed);
  std::jthread Busy([](std::stop_token Stop) {
    for (unsigned Bits = 0; !Stop.stop_requested(); ++Bits)
      freeAll(allocateMany(Placement::fromState(Bits), 16 * KiB));
  });

  for (int Round = 0; Round != 20; ++Round) {
    const pid_t Child = fork();
    if (Child == 0) {
      freeAll(Doomed);
      EXPECT(residentBytes(Pages) < 2 * MiB);
      EXPECT(isIntact(Inherited) && isIn(Hot, Inherited));
      std::thread([] {
        EXPECT(!share({allocate(Hot)}, {allocate(Cold)}, Page));
      }).join();
      _exit(0);
    }
    int Status = -1;
    EXPECT(waitpid(Child, &Status, 0) == Child && Status == 0);
  }
  for (void *Block : Doomed)
    EXPECT(isIntact(Block));
}
