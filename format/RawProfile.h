//===- RawProfile.h - Layout of a .heapraw file -----------------*- C++ -*-===//
//
// One dump of one process, as the runtime writes it. All fields are little
// endian. The file is
//
//     FileHeader, (SectionHeader, elements, zeros to a multiple of 8)*, Trailer
//
// A reader skips sections of unknown kinds and the unknown tail of an element,
// so either can be added without a new Version.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_FORMAT_RAWPROFILE_H
#define HEAPPROF_FORMAT_RAWPROFILE_H

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>

namespace heapprof::raw {

/// "\x89HEAPRAW"
constexpr uint64_t Magic = 0x5741525041454889;
constexpr uint32_t Version = 1;
/// The same but for having Packed sections, which no reader may skip.
constexpr uint32_t PackedVersion = 2;

struct FileHeader {
  uint64_t Magic;
  uint32_t Version;
  uint32_t NumSections;
  uint64_t FileSize;
};

struct Trailer {
  /// Covers all bytes before the trailer; see extendChecksum.
  uint64_t Checksum;
};

enum class SectionKind : uint32_t { // NOLINT(performance-enum-size)
  Packed,                           ///< Another section; see Packing.h.
  Run,                              ///< Exactly one Run.
  Strings,                          ///< Bytes, which String refers to.
  Modules,                          ///< Module.
  Nodes,                            ///< Node.
  Contexts,                         ///< Context.
  Buckets,   ///< Bucket: those of each context in turn, sizes before lifetimes.
  Timeline,  ///< Level, in order of time. Optional.
  Usages,    ///< Usage: one for each context, or none at all.
  Stretches, ///< Stretch: those of each usage in turn.
  Caveats,   ///< Caveat. Optional.
  // The rest are optional too.
  Residencies,      ///< Residency: at its peak, and then at the dump.
  ResidentTimeline, ///< Level: the resident size at some times, in order.
  Moments,          ///< Moment, in order of time.
  Shares,           ///< Share: those of each moment in turn.
  Threads,          ///< NamedThreads.
  Uncertainties,    ///< Uncertainty: one for each context of a sampled run.
};

struct SectionHeader {
  SectionKind Kind;
  uint32_t ElementSize;
  uint64_t NumElements;
};

/// A range of the Strings section. It may hold any bytes.
struct String {
  uint32_t Offset;
  uint32_t Size;
};

struct Run {
  /// The process had the shadow. Without it, access counts mean nothing.
  static constexpr uint32_t CountsAccesses = 1;
  /// The dump was taken at a normal exit, after all destructors.
  static constexpr uint32_t Exited = 2;
  /// The process has had one thread, so the shares of its peak are exact.
  static constexpr uint32_t OneThread = 4;
  /// The figures are estimates from samples. Overlaps and growth mean nothing.
  static constexpr uint32_t Sampled = 8;
  /// Memory was scanned for pointers, so the figures of lost objects count.
  static constexpr uint32_t Scanned = 16;
  /// It was known which pages were resident, so PinnedBytes counts.
  static constexpr uint32_t SawPages = 32;
  /// The executable was not instrumented, so only the accesses of the libraries
  /// that are marked as Instrumented were counted.
  static constexpr uint32_t OnlyLibraries = 64;
  /// Not even those of each such library were.
  static constexpr uint32_t UncountedLibrary = 128;
  static constexpr int64_t NoRank = -1;

  /// The ID is random. A fork, an exec and heapprof_reset each start a new run.
  uint64_t Id[2];
  /// Grows with each dump of the run. A dump covers the whole run so far.
  uint64_t DumpNumber;
  uint64_t DurationNs;
  /// Equals the sum of the contexts' BytesAtPeak.
  uint64_t PeakBytes;
  int64_t Rank;
  uint32_t Pid;
  uint32_t Flags;
  String Program;
  String Host;
};

/// The executable, which comes first, or a library that some stack runs
/// through.
struct Module {
  /// It was linked with -fheap-profile.
  static constexpr uint64_t Instrumented = 1;

  String Path;
  /// The bytes of the GNU build ID, or empty.
  String BuildId;
  uint64_t Flags;
};

/// A machine frame in the tree of stacks, whose roots are the outermost frames.
/// Nodes are numbered from 1, and a caller comes before its callees.
struct Node {
  static constexpr uint32_t None = 0;
  /// Code outside any module, such as a JIT's. Address is then absolute.
  static constexpr uint32_t NoModule = 0xffff;

  uint32_t Caller;
  uint32_t Module;
  /// An address within the call instruction (the return address less one), as
  /// the module's ELF file numbers it.
  uint64_t Address;
};

struct Range {
  uint64_t Min;
  uint64_t Max;
};

/// The figures of one machine stack, over all threads. Several of these may be
/// copies of one source-level context.
///
/// Ranges and histograms cover the Allocations objects, freed or live, and mean
/// nothing if there are none. That happens to a stack that only maps memory,
/// and in a forked child, whose accesses to inherited objects are in Accesses
/// alone. Metrics.def describes the sums.
struct Context {
  /// Outer frames are missing: the stack was too deep or could not be walked.
  static constexpr uint32_t Truncated = 1;
  /// More than one thread allocated here, so Overlaps is a lower bound.
  static constexpr uint32_t ManyThreads = 2;
  /// Stands for all stacks met after the limit on contexts. Leaf is None.
  static constexpr uint32_t Overflow = 4;
  /// Repeats of a recursive frame were left out, as the recursion had made too
  /// many stacks.
  static constexpr uint32_t Folded = 8;
  /// Its objects were carved from an arena, and belong in no total of the heap.
  static constexpr uint32_t Pool = 16;

  /// The frame that called the allocation function, or Node::None.
  uint32_t Leaf;
  uint32_t Flags;
  uint32_t NumSizeBuckets;
  uint32_t NumLifetimeBuckets;
  uint64_t Allocations;
  uint64_t Bytes;
  Range Size;
  uint64_t Accesses;
  Range ObjectAccesses;
  uint64_t LifetimeNsLow;
  uint64_t LifetimeNsHigh;
  Range LifetimeNs;
  uint64_t Overlaps;
  uint64_t Migrated;
  uint64_t Temporary;
  uint64_t LeakedObjects;
  uint64_t LeakedBytes;
  uint64_t BytesAtPeak;

  // An element may end here.

  uint64_t Growths;
  uint64_t GrownFromBytes;
  // Or here.
  uint64_t RunLeft;
  // Or here.
  uint64_t LostObjects;
  uint64_t LostBytes;
  uint64_t IndirectlyLostBytes;
  uint64_t LostThroughBytes;
  uint64_t PinnedBytes;
  uint64_t MappedBytes;
  uint64_t MappedResidentBytes;
};

/// How far a sampled context's sums may be off.
struct Uncertainty {
  /// The estimated variances of three sums. They add up over stacks and runs.
  double Allocations;
  double Bytes;
  double Accesses;
  /// The samples say nothing of about this many more bytes and accesses, as so
  /// many often go without one. Of several contexts, the largest holds for all.
  uint64_t UnseenBytes;
  uint64_t UnseenAccesses;

  /// One burst sees several objects and contexts, so the variances that bursts
  /// cause would not add up. Instead each burst adds its scaled counts to one
  /// of these sums, chosen at random and with a random sign, modulo 2^64. The
  /// sums do add up, and their squares estimate that part of the variance of
  /// Accesses.
  static constexpr size_t SketchSize = 16;
  uint64_t Sketch[SketchSize];

  Uncertainty ofAccesses() const {
    Uncertainty Part = *this;
    Part.Allocations = Part.Bytes = 0;
    Part.UnseenBytes = 0;
    return Part;
  }
  void add(const Uncertainty &More) {
    for (size_t Index = 0; Index < SketchSize; ++Index)
      Sketch[Index] += More.Sketch[Index];
    Allocations += More.Allocations;
    Bytes += More.Bytes;
    Accesses += More.Accesses;
    UnseenBytes = std::max(UnseenBytes, More.UnseenBytes);
    UnseenAccesses = std::max(UnseenAccesses, More.UnseenAccesses);
  }
};

/// A reason why the run's figures are incomplete or may be off.
struct Caveat {
  /// A name for scripts, such as "shared_counters".
  String Kind;
  /// A sentence for people, without its capital and its full stop.
  String Message;
};

/// A step of the timeline. From TimeNs into the run up to the next level, at
/// most Bytes were live, and each interval in that time reached Bytes.
struct Level {
  uint64_t TimeNs;
  uint64_t Bytes;
};

/// What a process had resident at one time, in bytes.
struct Residency {
  uint64_t TimeNs;
  /// All but Profiler. It is the sum of the six parts below, or more for a peak
  /// that fell between two readings.
  uint64_t Resident;
  /// Live objects, by the sizes that were asked for.
  uint64_t Heap;
  /// The rest of the allocator's pages: headers, rounding and free memory.
  uint64_t Allocator;
  /// Anonymous memory that the program mapped itself.
  uint64_t Mapped;
  /// Code, static data and mapped files.
  uint64_t Files;
  uint64_t Stacks;
  /// Anonymous memory of unknown origin.
  uint64_t Other;
  uint64_t Profiler;

  bool operator==(const Residency &) const = default;
};

/// The live heap at one time before the dump.
struct Moment {
  uint64_t TimeNs;
  uint64_t Bytes;
  /// No context without a share had more live bytes than this.
  uint64_t Cutoff;
  uint64_t NumShares;
};

/// The live bytes of one of the leading contexts of a moment.
struct Share {
  /// An index into the Contexts section.
  uint64_t Context;
  uint64_t Bytes;
};

/// What threads allocated while they had one name.
struct NamedThreads {
  /// Padded with zeros.
  char Name[16];
  uint64_t Allocations;
  uint64_t Bytes;
  uint64_t LiveObjects;
  uint64_t LiveBytes;
};

struct ByteTotals {
  /// The bytes that were read and written, counted again at each access.
  uint64_t Read;
  uint64_t Written;
  /// Sums, over objects, of the bytes that were used at all, and of those that
  /// were written but never read.
  uint64_t Touched;
  uint64_t OnlyWritten;
  /// Accesses by code that was built without detail. They are in the context's
  /// Accesses, and in none of these figures.
  uint64_t PlainAccesses;
  /// Objects that `realloc` ended, whose bytes live on in another.
  uint64_t Reallocated;
};

/// The uses of some objects that Touched and OnlyWritten do not include.
struct Sharing {
  /// The accesses and the sizes of the pool objects that lay within them.
  uint64_t PoolAccesses;
  uint64_t PoolBytes;
  /// The parts of Read and Written that are of inherited objects.
  uint64_t InheritedRead;
  uint64_t InheritedWritten;
};

/// What detail mode knows of a context; see Detail.h. A pool context with a
/// Usage has Accesses, and its arena lacks those.
struct Usage {
  /// The objects were of several types, so their offsets cannot be added up.
  static constexpr uint32_t NoOffsets = 1;

  ByteTotals Totals;
  /// A detail::Type and its layout, if all objects are known to be of it.
  String Type;
  uint32_t NumStretches;
  uint32_t Flags;

  // An element may end here.

  Sharing Shared;
};

/// Each of the next Length offsets was read and written so often. They begin at
/// 0, within an element if there is a type. Later ones were not used, or are
/// past the limits of Detail.h. Arrays of larger elements than that have none.
struct Stretch {
  uint64_t Length;
  uint64_t Reads;
  uint64_t Writes;
};

/// A non-empty bucket; see Histogram.h. A histogram's buckets ascend.
struct Bucket {
  uint64_t Index;
  uint64_t Count;
};

constexpr uint64_t ChecksumSeed = 0x243f6a8885a308d3;

/// Continues a checksum over \p Size more bytes, a multiple of 8. Each step is
/// a bijection, so damage within one word is always detected.
inline uint64_t extendChecksum(uint64_t Sum, const char *Data, size_t Size) {
  for (size_t I = 0; I + 8 <= Size; I += 8) {
    uint64_t Word;
    std::memcpy(&Word, Data + I, sizeof Word);
    Sum = (Sum ^ Word) * 0x9e3779b97f4a7c15;
    Sum ^= Sum >> 29;
  }
  return Sum;
}

static_assert(sizeof(FileHeader) == 24 && sizeof(SectionHeader) == 16 &&
                  sizeof(Run) == 72 && sizeof(Module) == 24 &&
                  sizeof(Node) == 16 && offsetof(Context, Growths) == 152,
              "released layouts only grow at their ends");

} // namespace heapprof::raw

#endif // HEAPPROF_FORMAT_RAWPROFILE_H
