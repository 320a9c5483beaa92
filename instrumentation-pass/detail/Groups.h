//===- Groups.h - Accesses that share an update -----------------*- C++ -*-===//
//
// The steps of accesses with one base and plane are summed at compile time:
//
//     p->x + p->y + p->x     {0,2, 2,0, 2,0, 2,0, 0,1, 1,0, 1,0, 1,0}
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_INSTRUMENTATION_PASS_DETAIL_GROUPS_H
#define HEAPPROF_INSTRUMENTATION_PASS_DETAIL_GROUPS_H

#include "instrumentation-pass/analysis/LLVM.h"
#include "instrumentation-pass/target/Cells.h"

namespace heapprof {

/// A larger access is counted by a call of the runtime.
constexpr uint64_t MaxInlineBytes = 128;
/// How far a group's cells are from its base at most.
constexpr int64_t MaxOffset = int64_t{1} << 24;

/// An access of a constant size, which is not 0.
struct ByteAccess {
  llvm::Instruction *At;
  detail::Plane Which;
  llvm::Value *Address;
  uint64_t Bytes;
  /// The size of each lane, or 0 to count the bytes but no access.
  uint64_t LaneBytes;
};

/// The sum of some accesses near Base. Its update must come after Last.
struct Group {
  llvm::Value *Base;
  detail::Plane Which;
  Steps Added;
  llvm::Instruction *Last;
};

/// Sums \p Accesses, which must always run together and in this order. Without
/// \p SE, each gets a group of its own.
std::vector<Group> formGroups(llvm::ArrayRef<ByteAccess> Accesses,
                              llvm::ScalarEvolution *SE);

} // namespace heapprof

#endif // HEAPPROF_INSTRUMENTATION_PASS_DETAIL_GROUPS_H
