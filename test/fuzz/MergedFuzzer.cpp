//===- MergedFuzzer.cpp - Fuzz the readers of merged profiles -------------===//
//
// Covers the container, the message, and the plan that the compiler reads.
//
//===----------------------------------------------------------------------===//

#include "profile/io/Container.h"
#include "profile/io/MergedFile.h"
#include "profile/io/StoredPlan.h"
#include "profile/model/ProfileBuilder.h"
#include "test/fuzz/Checks.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace heapprof;

static void checkPlan(const hints::Plan &Hints) {
  for (const hints::Decision &D :
       concat<const hints::Decision>(Hints.Placements, Hints.HotOrCold))
    fuzz::require(!D.Path.empty() && *max_element(D.Path) < Hints.Sites.size(),
                  "a decision's path is made of the plan's sites");
}

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t *Data, size_t Size,
                                          size_t MaxSize, unsigned Seed) {
  std::string Payload;
  if (fuzz::mutatesEnvelope(Seed) ||
      errorToBool(
          unpackContainer(toStringRef(ArrayRef(Data, Size))).moveInto(Payload)))
    return LLVMFuzzerMutate(Data, Size, MaxSize);

  const size_t OldSize = Payload.size();
  Payload.resize(std::max(OldSize, MaxSize));
  Payload.resize(LLVMFuzzerMutate(reinterpret_cast<uint8_t *>(Payload.data()),
                                  OldSize, Payload.size()));
  const std::string File = cantFail(packContainer(Payload));
  if (File.size() > MaxSize)
    return Size;
  copy(File, Data);
  return File.size();
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *Data, size_t Size) {
  const StringRef File = toStringRef(ArrayRef(Data, Size));
  hints::Plan Hints;
  if (!errorToBool(hints::decodeHintPlan(File).moveInto(Hints)))
    checkPlan(Hints);

  Profile P;
  ProfileBuilder Builder;
  if (errorToBool(decodeMergedFile(File).moveInto(P)) ||
      errorToBool(Builder.addProfile(P)))
    return 0;
  Profile Merged = std::move(Builder).finish();
  Merged.ClassThresholds = P.ClassThresholds;
  fuzz::require(Merged.totals().Allocations == P.totals().Allocations,
                "no allocation is lost");
  fuzz::checkProfile(Merged);
  return 0;
}
