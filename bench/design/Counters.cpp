//===- Counters.cpp - How should threads share counters? ------------------===//
//
// Two threads on separate CPUs count accesses to the same objects.
//
//===----------------------------------------------------------------------===//

#include "bench/design/Timing.h"
#include "bench/programs/pin.h"

#include <cstdint>
#include <cstdio>
#include <numeric>
#include <thread>

namespace {
enum class Design : uint8_t { Shared, Atomic, Striped };
} // namespace

constexpr uint64_t Updates = 10000000;
/// Objects are 64 bytes, so their counters are this far apart.
constexpr size_t Stride = 4;

/// The counters are wide, so that what was lost is simply what is missing.
template <Design How>
static void countOn(int Cpu, uint32_t *Counters, uint32_t NumObjects) {
  pin(Cpu);
  uint32_t Random = Cpu;
  for (uint64_t Update = 0; Update < Updates; ++Update) {
    Random = (Random * 1664525) + 1013904223;
    uint32_t &Counter = Counters[((Random >> 8) & (NumObjects - 1)) * Stride];
    if constexpr (How == Design::Atomic)
      __atomic_fetch_add(&Counter, 1, __ATOMIC_RELAXED);
    else
      asm volatile("addl $1, %0" : "+m"(Counter));
  }
}

/// Returns the share of the counts that was lost.
template <Design How> static double run(uint32_t NumObjects) {
  const size_t StripeSize = (NumObjects * Stride) + 1024;
  std::vector<uint32_t> Counters(2 * StripeSize);
  std::thread First(countOn<How>, 0, Counters.data(), NumObjects);
  std::thread Second(countOn<How>, 1,
                     &Counters[How == Design::Striped ? StripeSize : 0],
                     NumObjects);
  First.join();
  Second.join();
  return 1 - (std::accumulate(Counters.begin(), Counters.end(), 0.0) /
              (2 * Updates));
}

int main() {
  std::puts("objects  ns per update, and counts lost: shared, atomic, striped");
  for (const uint32_t NumObjects : {1, 64, 4096}) {
    double Lost[3] = {};
    const std::vector<double> Times =
        timeInterleaved({[&] { Lost[0] = run<Design::Shared>(NumObjects); },
                         [&] { Lost[1] = run<Design::Atomic>(NumObjects); },
                         [&] { Lost[2] = run<Design::Striped>(NumObjects); }});
    std::printf("%7u", NumObjects);
    for (size_t Index = 0; Index < Times.size(); ++Index)
      std::printf("  %6.2f %5.1f%%", Times[Index] / Updates, 100 * Lost[Index]);
    std::puts("");
  }
}
