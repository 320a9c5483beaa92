//===- RawFuzzer.cpp - Fuzz the reader of raw profiles --------------------===//

#include "profile/import/RawImporter.h"
#include "test/fuzz/Checks.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Endian.h"

using namespace llvm;
using namespace heapprof;

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t *Data, size_t Size,
                                          size_t MaxSize, unsigned Seed) {
  Size = LLVMFuzzerMutate(Data, Size, MaxSize);
  if (fuzz::mutatesEnvelope(Seed) ||
      Size < sizeof(raw::FileHeader) + sizeof(raw::Trailer))
    return Size;
  Size -= Size % 8;
  support::endian::write64le(Data + offsetof(raw::FileHeader, FileSize), Size);
  StringRef Covered = toStringRef(ArrayRef(Data, Size - sizeof(raw::Trailer)));
  support::endian::write64le(
      Data + Covered.size(),
      raw::extendChecksum(raw::ChecksumSeed, Covered.data(), Covered.size()));
  return Size;
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *Data, size_t Size) {
  RawFile File{};
  if (errorToBool(
          RawFile::parse(toStringRef(ArrayRef(Data, Size))).moveInto(File)))
    return 0;
  ProfileBuilder Builder;
  fuzz::AddressSymbolizer Symbols;
  if (errorToBool(RawImporter(Builder, Symbols).add(File)))
    return 0;
  const Profile P = std::move(Builder).finish();

  UInt128 Allocations = 0;
  for (size_t I = 0, E = File.Contexts.size(); I != E; ++I)
    Allocations += File.Contexts[I].Allocations;
  UInt128 Imported = 0;
  for (const Context &C : P.allContexts())
    Imported += C.Stats.Allocations;
  fuzz::require(Imported == Allocations, "no allocation is lost");
  fuzz::checkProfile(P);
  return 0;
}
