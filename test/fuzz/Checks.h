//===- Checks.h - What holds for any profile that was accepted --*- C++ -*-===//

#ifndef HEAPPROF_TEST_FUZZ_CHECKS_H
#define HEAPPROF_TEST_FUZZ_CHECKS_H

#include "profile/model/Profile.h"
#include "profile/symbolize/Symbolizer.h"
#include <cstddef>
#include <cstdint>

/// libFuzzer's own mutator.
extern "C" size_t LLVMFuzzerMutate(uint8_t *Data, size_t Size, size_t MaxSize);

namespace heapprof::fuzz {

/// Derives a few frames from an address, without opening the files that the
/// input names.
class AddressSymbolizer final : public Symbolizer {
public:
  std::vector<SourceFrame> symbolize(const ModuleId &,
                                     uint64_t Address) override {
    constexpr const char *Names[] = {"malloc", "xalloc", "_Z1fv", "main", ""};
    std::vector<SourceFrame> Frames(Address % 4);
    for (SourceFrame &F : Frames) {
      Address /= 4;
      F.Function = Names[Address % std::size(Names)];
      F.File = "app.c";
      F.Line = Address % 8;
    }
    return Frames;
  }

  std::optional<uint64_t> addressOf(const ModuleId &,
                                    uint64_t FileOffset) override {
    return valueIf(FileOffset % 7 != 0, FileOffset);
  }
};

/// Aborts unless \p Holds.
void require(bool Holds, const char *Claim);

/// Writes every report on \p P, and requires that it survives being merged into
/// a file.
void checkProfile(const Profile &P);

/// Most mutations are given a valid envelope, so that they reach the parsers
/// behind the checksum. The others test the envelope.
inline bool mutatesEnvelope(unsigned Seed) { return Seed % 16 == 0; }

} // namespace heapprof::fuzz

#endif // HEAPPROF_TEST_FUZZ_CHECKS_H
