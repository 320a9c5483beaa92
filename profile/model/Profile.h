//===- Profile.h - A symbolized heap profile --------------------*- C++ -*-===//
//
// Plain tables that refer to each other by index. Load.h makes a Profile from
// any inputs, and MergedFile.h from one merged file.
//
// The tables are in a canonical order, so profiles with the same content are
// equal whatever they were merged from.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_PROFILE_MODEL_PROFILE_H
#define HEAPPROF_PROFILE_MODEL_PROFILE_H

#include "format/RawProfile.h"
#include "profile/model/Figures.h"
#include "profile/model/Thresholds.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"
#include <compare>
#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace heapprof {

using StringId = uint32_t;
using FrameId = uint32_t;
using NodeId = uint32_t;

/// The empty string, which stands for an unknown name.
constexpr StringId NoString = 0;
/// The empty stack, which is the caller of all outermost frames.
constexpr NodeId RootNode = 0;

/// A call in the source. Lines and columns are 0 where they are unknown.
struct Frame {
  /// The linkage name.
  StringId Function = NoString;
  StringId File = NoString;
  /// The file name, without folders, of the executable or shared library.
  StringId Module = NoString;
  uint32_t Line = 0;
  uint32_t Column = 0;
  /// The line on which Function's definition begins.
  uint32_t FunctionLine = 0;
  /// Tells calls apart when there is no File: the offset in Function or, if
  /// that is unknown too, in Module.
  uint64_t Offset = 0;

  std::strong_ordering operator<=>(const Frame &) const = default;
};

/// A Frame that holds its own strings.
struct SourceFrame {
  std::string Function;
  std::string File;
  uint32_t Line = 0;
  uint32_t Column = 0;
  uint32_t FunctionLine = 0;
  uint64_t Offset = 0;
};

/// A frame and its callers. A caller's NodeId is less than its callees'.
struct Node {
  NodeId Caller = RootNode;
  FrameId Callee = 0;
  /// Every compiled copy of the function was inlined into this caller. It is
  /// not part of Frame because it does not make two stacks differ.
  bool Inlined = false;

  bool operator==(const Node &) const = default;
};

enum class StackKind : uint8_t {
  Complete,
  /// Outer frames are missing.
  Truncated,
  /// Stands for all stacks past the runtime's limit, and has no frames.
  Overflow,
  /// Repeats of a recursive frame were left out.
  Folded,
};

/// The objects that were allocated with one source-level stack.
struct Context {
  /// The frame that called the allocation function.
  NodeId Leaf = RootNode;
  StackKind Kind = StackKind::Complete;
  Figures Stats;

  bool operator==(const Context &) const = default;
};

/// The sums over some runs. Each is unset if any run did not measure it.
struct Totals {
  std::optional<UInt128> Allocations;
  std::optional<UInt128> Bytes;
  std::optional<UInt128> Accesses;
  std::optional<UInt128> Temporary;
  std::optional<UInt128> LeakedObjects;
  std::optional<UInt128> LeakedBytes;
  /// The highest peak of any one run.
  std::optional<UInt128> PeakBytes;
  std::optional<UInt128> LostBytes;
  std::optional<UInt128> PinnedBytes;
  std::optional<UInt128> MappedBytes;
  /// The highest of any one run.
  std::optional<UInt128> PeakResidentBytes;
  /// See Figures::InWindow.
  std::optional<UInt128> InWindow;

  bool operator==(const Totals &) const = default;
};

using raw::Residency;

/// A process's resident memory at its peak, and at the dump.
struct Footprint {
  Residency Peak = {};
  Residency Last = {};

  bool operator==(const Footprint &) const = default;
};

/// A time at which the leading contexts' live bytes are known; see raw::Moment.
struct Moment {
  uint64_t TimeNs = 0;
  uint64_t Bytes = 0;
  uint64_t Cutoff = 0;
  /// The part of Bytes that is in no context's history.
  uint64_t Unlisted = 0;

  bool operator==(const Moment &) const = default;
};

/// What threads allocated while they had one name.
struct NamedThreads {
  std::string Name;
  uint64_t Allocations = 0;
  uint64_t Bytes = 0;
  uint64_t LiveObjects = 0;
  uint64_t LiveBytes = 0;

  std::strong_ordering operator<=>(const NamedThreads &) const = default;
};

/// One process image, up to the dump that was read.
struct Run {
  static constexpr int64_t NoRank = -1;

  UInt128 Id = 0;
  StringId Program = NoString;
  StringId Host = NoString;
  uint32_t Pid = 0;
  int64_t Rank = NoRank;
  uint64_t DumpNumber = 0;
  uint64_t DurationNs = 0;
  uint64_t PeakBytes = 0;
  bool CountsAccesses = false;
  /// The dump was taken at a normal exit.
  bool Exited = false;
  /// Its figures were scaled up from samples.
  bool Estimated = false;
  Measure Unmeasured = Measure::None;

  // Each of these is empty if the source lacks it, and a series is in order of
  // time.
  // NOLINTBEGIN(*-redundant-member-init)

  /// From each level up to the next, at most its bytes were live. The maximum
  /// is PeakBytes.
  std::vector<Level> Timeline = {};
  /// The first is the start of the run, and the last is the dump.
  std::vector<Moment> Moments = {};
  /// Without Measure::Resident it has only the sizes, and none of their parts.
  std::optional<Footprint> Resident = {};
  std::vector<Level> ResidentTimeline = {};
  /// By name, ascending.
  std::vector<NamedThreads> Threads = {};

  /// The totals of this run alone.
  Totals Sum = {};
  // NOLINTEND(*-redundant-member-init)

  bool has(Measure Kinds) const {
    return (Unmeasured & Kinds) == Measure::None;
  }

  /// The order that picks the run whose peak a profile reports.
  bool peaksAbove(const Run &Other) const {
    return PeakBytes != Other.PeakBytes ? PeakBytes > Other.PeakBytes
                                        : Id < Other.Id;
  }
  bool operator==(const Run &) const = default;
};

/// Adds up the \p Contexts of some \p Runs. \p Pools add the accesses that
/// detail mode took from their arenas.
Totals addUp(llvm::ArrayRef<Run> Runs, llvm::ArrayRef<Context> Contexts,
             llvm::ArrayRef<Context> Pools = {});

/// A reason why some figures are incomplete or may be off; see raw::Caveat.
struct Caveat {
  std::string Kind;
  std::string Message;

  std::strong_ordering operator<=>(const Caveat &) const = default;
};

struct Profile {
  std::vector<std::string> Strings = {std::string()};
  std::vector<Frame> Frames;
  /// The first is RootNode, whose fields mean nothing.
  std::vector<Node> Nodes = {Node()};
  std::vector<Context> Contexts;
  /// The contexts of objects that the program carved from its own arenas. They
  /// are in no total but that of accesses, and have no share of the peak.
  std::vector<Context> PoolContexts;
  std::vector<Run> Runs;
  /// The modules that were linked with -fheap-profile in some run, ascending.
  std::vector<StringId> InstrumentedModules;
  /// The caveats that the runs recorded. View::caveats adds derived ones.
  std::set<Caveat> Caveats;
  Thresholds ClassThresholds;

  llvm::StringRef string(StringId Id) const { return Strings[Id]; }
  const Frame &frame(const Node &N) const { return Frames[N.Callee]; }
  auto allContexts() const {
    return llvm::concat<const Context>(Contexts, PoolContexts);
  }
  auto allContexts() { return llvm::concat<Context>(Contexts, PoolContexts); }
  /// The stack of \p C, innermost first.
  llvm::SmallVector<Node, 32> stack(const Context &C) const;
  /// Returns the index of \p Call in that stack, if it is there.
  std::optional<size_t> depthOf(const Context &C, NodeId Call) const;
  std::vector<const Run *> runsByPeak() const;
  /// The run that the contexts' BytesAtPeak and History describe. Null without
  /// runs.
  const Run *peakRun() const;
  /// The run with the highest resident size, or null if none has one.
  const Run *largestRun() const;
  Totals totals() const { return addUp(Runs, Contexts, PoolContexts); }
  bool isEstimated() const;
  /// Whether every run was dumped at a normal exit. Otherwise live objects need
  /// not be leaks.
  bool allExited() const;

  bool operator==(const Profile &) const = default;
};

} // namespace heapprof

#endif // HEAPPROF_PROFILE_MODEL_PROFILE_H
