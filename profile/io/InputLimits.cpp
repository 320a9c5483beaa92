//===- InputLimits.cpp - How much a file may ask of its reader ------------===//

#include "profile/io/InputLimits.h"
#include "profile/model/Profile.h"
#include "profile/model/Units.h"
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

Error heapprof::checkExpansion(const Profile &P, uint64_t FileSize) {
  StackMeter Stacks(P.Nodes.size());
  for (const Node &N : drop_begin(P.Nodes)) {
    const Frame &F = P.frame(N);
    Stacks.addNode(N.Caller, P.string(F.Function).size() +
                                 P.string(F.File).size() +
                                 P.string(F.Module).size());
  }
  uint64_t TypeBytes = 0;
  for (const Context &C : P.allContexts()) {
    Stacks.addContext(C.Leaf);
    if (C.Stats.Detail && C.Stats.Detail->Type)
      TypeBytes += C.Stats.Detail->Type->Layout.size();
  }
  const uint64_t Limit = expansionLimit(FileSize, MaxMergedExpansion);
  if (Error E = checkSize("its types expand to", TypeBytes, Limit))
    return E;
  return Stacks.check(Limit);
}
