//===- Repeats.cpp - The recursion in a stack -----------------------------===//

#include "runtime/stacks/Repeats.h"

#include "runtime/support/HashMap.h"

#include <algorithm>
#include <bit>

namespace heapprof::rt {

uint32_t &Repeats::bucketOf(uintptr_t ReturnAddress) {
  return Buckets[mix(0, ReturnAddress) >> (64 - BucketBits)];
}

/// No address is in the list twice, so its pairs of neighbours tell its order.
/// The sum of their hashes can be kept up as frames come and go.
uint64_t Repeats::hashOfLink(uint32_t Outer, uint32_t Inner) const {
  return mix(mix(1, Frames[Outer].ReturnAddress), Frames[Inner].ReturnAddress);
}

void Repeats::push(uintptr_t ReturnAddress, uint64_t Hash) {
  uint32_t &Bucket = bucketOf(ReturnAddress);
  uint32_t Twin = Bucket;
  while (Twin != 0 && Frames[Twin].ReturnAddress != ReturnAddress)
    Twin = Frames[Twin].NextInBucket;

  const uint32_t Base = isRecursive() ? baseDepth() : Depth + 1;
  const uint32_t Caller = Depth++;
  Entry &New = Frames[Depth];
  New = {.ReturnAddress = ReturnAddress,
         .Hash = Hash,
         .FoldedHash = Frames[Caller].FoldedHash,
         .BaseDepth = Base,
         .NextInBucket = Bucket,
         .Twin = Twin,
         .Outer = Caller,
         .Inner = 0};
  New.FoldedHash += hashOfLink(Caller, Depth);
  Frames[Caller].Inner = Bucket = Depth;
  if (Twin == 0)
    return;

  const uint32_t Outer = Frames[Twin].Outer;
  const uint32_t Inner = Frames[Twin].Inner;
  Frames[Outer].Inner = Inner;
  Frames[Inner].Outer = Outer;
  New.FoldedHash += hashOfLink(Outer, Inner) - hashOfLink(Outer, Twin) -
                    hashOfLink(Twin, Inner);
  New.BaseDepth = std::min(Base, Twin - 1);
}

void Repeats::pop() {
  const Entry &Innermost = Frames[Depth--];
  bucketOf(Innermost.ReturnAddress) = Innermost.NextInBucket;
  if (const uint32_t Twin = Innermost.Twin; Twin != 0) {
    const Entry &Returning = Frames[Twin];
    Frames[Returning.Outer].Inner = Twin;
    Frames[Returning.Inner].Outer = Twin;
  }
}

void Repeats::update(const CallStack &Stack) {
  if (Frames.size() <= Stack.depth()) [[unlikely]] {
    constexpr size_t LeastSize = 128;
    Frames.reset(std::max(LeastSize, std::bit_ceil(Stack.depth() + 1)));
    std::ranges::fill(Buckets, 0);
    Depth = 0;
  }
  while (Depth > Stack.depth() ||
         (Depth != 0 && Frames[Depth].Hash != Stack.hashOfOuter(Depth)))
    pop();
  while (Depth != Stack.depth())
    push(Stack.returnAddress(Depth), Stack.hashOfOuter(Depth + 1));
}

} // namespace heapprof::rt
