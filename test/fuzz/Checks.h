//===- Checks.h - What holds for any profile that was accepted --*- C++ -*-===//

#ifndef HEAPPROF_TEST_FUZZ_CHECKS_H
#define HEAPPROF_TEST_FUZZ_CHECKS_H

#include "profile/Profile.h"
#include <cstddef>
#include <cstdint>

/// libFuzzer's own mutator.
extern "C" size_t LLVMFuzzerMutate(uint8_t *Data, size_t Size, size_t MaxSize);

namespace heapprof::fuzz {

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
