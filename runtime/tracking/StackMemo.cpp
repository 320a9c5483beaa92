//===- StackMemo.cpp - Knows a stack again without walking it -------------===//

#include "runtime/tracking/StackMemo.h"

#include "runtime/support/Arena.h"
#include "runtime/support/Options.h"

#include <algorithm>
#include <iterator>
#include <new>

namespace heapprof::rt {

void StackMemo::forget() {
  if (Used != 0)
    std::ranges::fill(Own->Sets, Set{});
  Used = 0;
}

void StackMemo::remember(const arch::Frame &Caller, AddressRange Stack,
                         Account &Found) {
  constexpr size_t HeaderWords = sizeof(Fingerprint) / sizeof(Check);
  constexpr size_t MaxChecks = 1024;
  // A fiber's stack may be gone by the next time.
  if (!Stack.contains(Caller.Sp))
    return;
  if (!Own) {
    Own = static_cast<Storage *>(mapOrDie(sizeof(Storage)));
    Sets = Own->Sets;
  }
  if (Used + HeaderWords + MaxChecks > std::size(Own->Fingerprints))
    forget();

  Check *const Checks = &Own->Fingerprints[Used + HeaderWords];
  size_t Count = 0;
  uintptr_t FpMask = 0;
  const bool Traced = Unwinder::trace(
      Caller, Stack, TheOptions.MaxFrames, [&](const uintptr_t *Word) {
        if (!Word) {
          FpMask = UINTPTR_MAX;
          return true;
        }
        const auto Distance = static_cast<size_t>(
            Word - reinterpret_cast<const uintptr_t *>(Caller.Sp));
        if (Count == MaxChecks || Distance >> DistanceBits != 0 ||
            (*Word & arch::UnsignedBits) >> (64 - DistanceBits) != 0)
          return false;
        Checks[Count++] = (*Word << DistanceBits) | Distance;
        return true;
      });
  if (!Traced || Count == 0)
    return;
  for (; Count % ChecksPerStep != 0; ++Count)
    Checks[Count] = Checks[0];

  auto &Ways = Own->Sets[indexOf(Caller)].Ways;
  const Fingerprint *Displaced =
      new (&Own->Fingerprints[Used]) Fingerprint{Caller, FpMask, &Found, Count};
  for (const Fingerprint *&Way : Ways)
    std::swap(Way, Displaced);
  Used += HeaderWords + Count;
}

} // namespace heapprof::rt
