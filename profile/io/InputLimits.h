//===- InputLimits.h - How much a file may ask of its reader ----*- C++ -*-===//
//
// Stacks share their outer frames, and frames share their names, so a small and
// well-formed file can describe terabytes of stacks. Readers refuse one, so
// that no report or analysis has to guard against it.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_PROFILE_IO_INPUTLIMITS_H
#define HEAPPROF_PROFILE_IO_INPUTLIMITS_H

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/Twine.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/MathExtras.h"
#include <cstdint>

namespace heapprof {

/// Of one run, besides its start and its dump.
constexpr size_t MaxMoments = 1024;

struct Profile;

/// The most bytes of stacks, types or call sites for each byte of a merged file
/// or of another profiler's, both of which may be compressed.
constexpr uint64_t MaxMergedExpansion = 65536;

/// Fails if \p Bytes is over \p Limit. \p What leads up to the size, as in "it
/// unpacks to".
llvm::Error checkSize(const llvm::Twine &What, uint64_t Bytes, uint64_t Limit);

/// The most bytes that the shared data of a file may come to, written out in
/// full at each use. Small files get more than \p Ratio times their size.
uint64_t expansionLimit(uint64_t FileSize, uint64_t Ratio);

/// Fails if the stacks or the types of \p P are out of proportion to its file.
llvm::Error checkExpansion(const Profile &P, uint64_t FileSize);

/// Measures a file's stacks, in time that is linear in the size of their tree.
class StackMeter {
public:
  explicit StackMeter(size_t NumNodes) { Stacks.reserve(NumNodes + 1); }

  /// Nodes are numbered from 1. The caller is an earlier one, or 0.
  void addNode(uint32_t Caller, uint64_t NameBytes) {
    const Extent Outer = Stacks[Caller];
    Stacks.push_back(
        {Outer.Depth + 1,
         llvm::SaturatingAdd(Outer.Bytes, FrameBytes + NameBytes)});
  }
  void addContext(uint32_t Leaf);

  /// Fails if a stack is too deep, or all of them come to over \p Limit bytes.
  llvm::Error check(uint64_t Limit) const;

private:
  /// What a frame counts for, besides its names.
  static constexpr uint64_t FrameBytes = 64;

  struct Extent {
    uint64_t Depth = 0;
    uint64_t Bytes = 0;
  };

  llvm::SmallVector<Extent> Stacks = {Extent()};
  uint64_t GreatestDepth = 0;
  uint64_t TotalBytes = 0;
};

} // namespace heapprof

#endif // HEAPPROF_PROFILE_IO_INPUTLIMITS_H
