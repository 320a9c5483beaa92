// Threads with stripes of their own lose no counts, even with plain updates.
// RUN: %scratch
// RUN: heap-clang++ -std=c++20 -O2 -fheap-profile %s -o app && ./app
// RUN: %check-profile %s *.heapraw

#include "../Inputs/support.h"
#include <barrier>
#include <sched.h>
#include <thread>
#include <vector>

constexpr int NumThreads = 4;
static std::barrier Step(NumThreads);
static void *Shared, *Token;
static void *Mail[NumThreads];

static NOINLINE void touchOnce(void *Byte) {
  *static_cast<volatile char *>(keep(Byte)) = 1;
}

static void work(int Own) {
  for (int I = 0; I < 1000000; ++I)
    touchOnce(Shared);

  // Each object is freed by the next thread before its successor is allocated.
#pragma nounroll
  for (int Round = 0; Round < OPAQUE(100); ++Round) {
    // EXPECT: allocations == 400, accesses.min == 5, accesses.max == 5
    // EXPECT: leaked_objects == 0, temporary == 0
    // EXPECT: lifetime_overlaps <= 300, overlapped is not False
    Mail[Own] = touch(malloc(48), 2);
    if (Own == 0)
      Token = malloc(1); // EXPECT: allocations == 100, overlapped is False
    Step.arrive_and_wait();
    if (Own == 1)
      free(Token);
    free(touch(Mail[(Own + 1) % NumThreads], 3));
    Step.arrive_and_wait();
  }

  // EXPECT: bytes_at_peak == 4 * 2**20, leaked_objects == 0
  void *Large = keep(malloc(1 << 20));
  Step.arrive_and_wait();
  free(Large);
}

static void pinTo(int Cpu) {
  cpu_set_t Set;
  CPU_ZERO(&Set);
  CPU_SET(Cpu, &Set);
  REQUIRE(sched_setaffinity(0, sizeof Set, &Set) == 0);
}

int main() {
  Shared = malloc(8); // EXPECT: accesses.total == 4 * 10**6
  std::vector<std::thread> Threads;
  for (int I = 0; I < NumThreads; ++I)
    Threads.emplace_back(work, I);
  for (std::thread &Each : Threads)
    Each.join();

  // The object's size says whether there was a second CPU to move to.
  cpu_set_t Allowed;
  sched_getaffinity(0, sizeof Allowed, &Allowed);
  std::vector<int> Cpus;
  for (int Cpu = 0; Cpu < 512; ++Cpu)
    if (CPU_ISSET(Cpu, &Allowed))
      Cpus.push_back(Cpu);
  pinTo(Cpus.front());
  free(keep(malloc(1)));                       // EXPECT: migrated == 0
  void *Moved = keep(malloc(Cpus.size() > 1)); // EXPECT: migrated == size.total
  pinTo(Cpus.back());
  free(Moved);
}
