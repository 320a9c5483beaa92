//===- Pacing.cpp - Bounds the cost of giving memory back -----------------===//

#include "allocator/Pacing.h"

#include "allocator/HintWord.h"
#include "allocator/Support.h"

#include <atomic>
#include <ctime>

namespace heapprof::alloc::pacing {

/// About a hundred times what it takes to release a byte and fault it in.
constexpr uint64_t PauseNsPerByte = 64;

namespace {
struct Account {
  /// Released, and not yet grown back into.
  std::atomic<size_t> Released = 0;
  std::atomic<uint64_t> ReleasedAtNs = 0;
  std::atomic<uint64_t> PausedUntilNs = 0;
};
} // namespace

static constinit Account Accounts[NumClasses];

static uint64_t nowNs() {
  timespec Now{};
  clock_gettime(CLOCK_MONOTONIC_COARSE, &Now);
  return Now.tv_sec * uint64_t{1'000'000'000} + Now.tv_nsec;
}

bool mayRelease(unsigned Class) {
  return nowNs() >= Accounts[Class].PausedUntilNs;
}

void noteRelease(unsigned Class, size_t Bytes) {
  Accounts[Class].Released += Bytes;
  Accounts[Class].ReleasedAtNs = nowNs();
}

void noteGrowth(unsigned Class, size_t Bytes) {
  Account &Own = Accounts[Class];
  const size_t Released = Own.Released;
  const size_t Refaulted = std::min(Bytes, Released);
  if (Refaulted == 0)
    return;
  Own.Released = Released - Refaulted;
  Own.PausedUntilNs = std::max<uint64_t>(Own.PausedUntilNs, Own.ReleasedAtNs) +
                      Refaulted * PauseNsPerByte;
}

} // namespace heapprof::alloc::pacing
