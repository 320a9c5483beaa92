// RUN: %cxx %jemalloc %s -o %t
// RUN: env MALLOC_CONF=narenas:1 %t

// In a child, jemalloc forgets the explicit caches on the list that it walks for
// statistics. Destroying one of them would link that list to dead threads.

#include "Testing.h"

#include <latch>
#include <malloc.h>
#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

static void refreshStatistics() {
  uint64_t Epoch = 1;
  EXPECT(mallctl("epoch", nullptr, nullptr, &Epoch, sizeof Epoch) == 0);
}

static std::latch HasStarted(1), MayExit(1);

static void *idle(void *) {
  allocate(Unhinted);
  HasStarted.count_down();
  MayExit.wait();
  return nullptr;
}

int main() {
  const Blocks Made = allocateMany(Hot, 64 * KiB);
  void *Stack = mmap(nullptr, MiB, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  pthread_attr_t Attributes;
  pthread_attr_init(&Attributes);
  pthread_attr_setstack(&Attributes, Stack, MiB);
  pthread_t Other;
  EXPECT(pthread_create(&Other, &Attributes, idle, nullptr) == 0);
  HasStarted.wait();

  const pid_t Child = fork();
  if (Child == 0) {
    // The other thread did not survive, so its storage may go.
    EXPECT(munmap(Stack, MiB) == 0);
    malloc_trim(0);
    refreshStatistics();
    EXPECT(isIn(Hot, Made.back()));
    _exit(0);
  }
  int Status = -1;
  EXPECT(waitpid(Child, &Status, 0) == Child && Status == 0);
  MayExit.count_down();
  pthread_join(Other, nullptr);
}
