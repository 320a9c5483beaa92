//===- Residency.h - The account of resident memory -------------*- C++ -*-===//

#ifndef HEAPPROF_PROFILE_ANALYSIS_RESIDENCY_H
#define HEAPPROF_PROFILE_ANALYSIS_RESIDENCY_H

#include "profile/analysis/FrameTable.h"
#include "profile/model/Profile.h"

namespace heapprof {

struct ResidentPart {
  /// Its key in a JSON report.
  llvm::StringLiteral Key;
  llvm::StringLiteral Description;
  uint64_t Residency::*Bytes;
};

inline constexpr ResidentPart ResidentParts[] = {
    {"heap_bytes", "live heap", &Residency::Heap},
    {"allocator_bytes", "the allocator's rounding and free memory",
     &Residency::Allocator},
    {"mapped_bytes", "the program's own mappings", &Residency::Mapped},
    {"file_bytes", "code, static data and files", &Residency::Files},
    {"stack_bytes", "stacks", &Residency::Stacks},
    {"other_bytes", "other anonymous memory", &Residency::Other}};

/// What a peak has beyond its parts, if it fell between two readings.
uint64_t unitemizedBytes(const Residency &R);

/// A line of the account, as people read it.
struct AccountRow {
  llvm::StringRef Description;
  uint64_t AtPeak;
  uint64_t AtDump;
};

/// The total, then its parts that are not empty, then the profiler's own
/// memory. Empty if \p R has no resident size.
std::vector<AccountRow> accountOf(const Run &R);

/// Set if the heap explains little of some run's resident memory. It describes
/// the largest of those.
std::optional<Caveat> findUntrackedMemory(const Profile &P,
                                          const FrameTable &Frames);

/// Whether some run began in a running process, and so lacks earlier blocks.
bool wasAttached(const Profile &P);

} // namespace heapprof

#endif // HEAPPROF_PROFILE_ANALYSIS_RESIDENCY_H
