//===- ImportFuzzer.cpp - Fuzz the readers of other profilers' files ------===//

#include "profile/import/ForeignProfile.h"
#include "test/fuzz/Checks.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace heapprof;

static Expected<Profile> readProfile(StringRef File) {
  Expected<ForeignProfile> Result =
      importProfile([&](MutableArrayRef<char> Out) {
        const StringRef Part = File.take_front(Out.size());
        copy(Part, Out.begin());
        File = File.drop_front(Part.size());
        return Part.size();
      });
  if (!Result)
    return Result.takeError();
  if (auto *P = std::get_if<Profile>(&*Result))
    return std::move(*P);
  fuzz::AddressSymbolizer Symbols;
  // The pid picks the order of the reports.
  const auto &Dump = std::get<HeapDump>(*Result);
  return symbolizeDump(
      Dump,
      {.Series = {}, .Pid = Lo_32(Dump.FileSize), .AtExit = Dump.Estimated},
      Symbols);
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *Data, size_t Size) {
  Profile P;
  if (errorToBool(readProfile(toStringRef(ArrayRef(Data, Size))).moveInto(P)))
    return 0;
  UInt128 Shares = 0;
  for (const Context &C : P.Contexts)
    Shares += C.Stats.BytesAtPeak;
  fuzz::require(Shares == P.totals().PeakBytes.value_or(0),
                "the shares add up to the peak");
  fuzz::checkProfile(P);
  return 0;
}
