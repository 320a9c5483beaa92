//===- InputLimits.cpp - How much a file may ask of its reader ------------===//

#include "profile/InputLimits.h"
#include "profile/Units.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;
using namespace heapprof;

constexpr uint64_t MaxStackDepth = uint64_t{1} << 20;
constexpr uint64_t ExpansionOfAnyFile = uint64_t{256} << 20;

static Error makeOversizedError(const Twine &Excess, StringRef Limit) {
  return createStringError("oversized profile: " + Excess +
                           ", and the limit is " + Limit);
}

Error heapprof::checkSize(const Twine &What, uint64_t Bytes, uint64_t Limit) {
  if (Bytes <= Limit)
    return Error::success();
  return makeOversizedError(What + " " + formatBytes(Bytes),
                            formatBytes(Limit));
}

uint64_t heapprof::expansionLimit(uint64_t FileSize, uint64_t Ratio) {
  return std::max(ExpansionOfAnyFile, SaturatingMultiply(FileSize, Ratio));
}

void StackMeter::addContext(uint32_t Leaf) {
  GreatestDepth = std::max(GreatestDepth, Stacks[Leaf].Depth);
  TotalBytes = SaturatingAdd(TotalBytes, Stacks[Leaf].Bytes);
}

Error StackMeter::check(uint64_t Limit) const {
  if (GreatestDepth > MaxStackDepth)
    return makeOversizedError("a stack has " + formatCount(GreatestDepth) +
                                  " frames",
                              formatCount(MaxStackDepth));
  return checkSize("its stacks expand to", TotalBytes, Limit);
}
