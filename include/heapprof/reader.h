//===- reader.h - Read heap profiles ----------------------------*- C++ -*-===//
//
// The C++17 API of libheapprof_reader, which CMake knows as heapprof::reader.
//
//   heapprof::reader::Result P = heapprof::reader::load({"app.heapdata"});
//   if (!P)
//     return fail(P.error());
//   for (heapprof::reader::Context C : P->contexts())
//     use(C.stack(), C.bytes());
//
// Figures are bytes, nanoseconds or counts, and mean what they do in the JSON
// report. What is unknown or was not measured is std::nullopt or an empty
// string, never 0. Strings may hold any bytes.
//
// Totals, Process, Context, Frame, Usage and Field are handles. They, and the
// string views that they return, are valid while any copy of their Profile
// lives. Threads may share all of these.
//
// No class shows its data, so a minor version adds functions and changes no
// layout. A major version has another inline namespace and another SONAME.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_READER_H
#define HEAPPROF_READER_H

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

// NOLINTBEGIN(modernize-macro-to-enum): They are for #if.
#define HEAPPROF_READER_VERSION_MAJOR 1
#define HEAPPROF_READER_VERSION_MINOR 3
// NOLINTEND(modernize-macro-to-enum)

namespace heapprof::reader {

namespace detail {
struct Access;
struct Data;
struct Settings;

/// A row of one of a profile's tables.
struct Row {
  const Data *Owner;
  std::size_t Index;
};
} // namespace detail

inline namespace v1 {

/// The HEAPPROF_READER_VERSION_MINOR of the library that is loaded.
unsigned minorVersion();

/// A sum that may exceed 64 bits.
using Sum = __uint128_t;
/// In decimal, since streams cannot print a Sum.
std::string toString(Sum Value);

// Clang and GCC disagree on how to pass an enumeration narrower than int.
// NOLINTBEGIN(performance-enum-size)
enum class Hotness { Unknown, Cold, Warm, Hot };
enum class Longevity { Unknown, Short, Medium, Long };
// NOLINTEND(performance-enum-size)
std::string_view toString(Hotness Class);
std::string_view toString(Longevity Class);

/// Of a profile or of one process.
class Totals {
public:
  std::optional<Sum> allocations() const;
  std::optional<Sum> bytes() const;
  std::optional<Sum> accesses() const;
  std::optional<Sum> temporary() const;
  /// Live when the profile was written.
  std::optional<Sum> leakedObjects() const;
  std::optional<Sum> leakedBytes() const;
  /// The largest of any one process.
  std::optional<Sum> peakBytes() const;
  /// Since 1.3.
  std::optional<Sum> lostBytes() const;
  std::optional<Sum> pinnedBytes() const;
  std::optional<Sum> mappedBytes() const;
  std::optional<Sum> peakResidentBytes() const;

private:
  friend detail::Access;
  explicit Totals(detail::Row At) : At(At) {}
  detail::Row At;
};

/// Some bytes at a time into a run. Since 1.3.
struct Level {
  std::uint64_t TimeNs;
  std::uint64_t Bytes;
};

/// A part of the resident size. Since 1.3.
struct ResidentPart {
  /// As in the JSON report, such as "heap_bytes".
  std::string_view Key;
  std::uint64_t AtPeak;
  std::uint64_t AtDump;
};

/// What threads allocated while they had one name. Since 1.3.
struct NamedThreads {
  std::string_view Name;
  std::uint64_t Allocations;
  std::uint64_t Bytes;
  std::uint64_t LiveObjects;
  std::uint64_t LiveBytes;
};

class Process {
public:
  std::string_view program() const;
  std::string_view host() const;
  std::optional<std::uint32_t> pid() const;
  /// MPI's or Slurm's.
  std::optional<std::uint64_t> rank() const;
  std::optional<std::uint64_t> durationNs() const;
  /// Its profile was written at a normal exit. Otherwise live objects need not
  /// be leaks.
  bool exited() const;
  Totals totals() const;

  // Since 1.3. A list is empty if it was not measured.

  /// At the dump. The first leaves out the second.
  std::optional<std::uint64_t> residentBytes() const;
  std::optional<std::uint64_t> profilerBytes() const;
  std::vector<ResidentPart> residentParts() const;
  std::vector<Level> residentTimeline() const;
  /// The live bytes at each time at which those of contexts were taken.
  std::vector<Level> moments() const;
  std::vector<NamedThreads> threads() const;

private:
  friend detail::Access;
  explicit Process(detail::Row At) : At(At) {}
  detail::Row At;
};

/// A call in the source.
class Frame {
public:
  /// Demangled, or "module+0x1f" if there is no symbol.
  std::string_view function() const;
  /// The same without template arguments and parameters.
  std::string_view shortFunction() const;
  std::string_view linkageName() const;
  std::string_view file() const;
  std::optional<std::uint32_t> line() const;
  std::optional<std::uint32_t> column() const;
  /// The file name of the executable or shared library.
  std::string_view module() const;
  /// The function was inlined into the next frame's.
  bool isInlined() const;

private:
  friend detail::Access;
  explicit Frame(detail::Row At) : At(At) {}
  detail::Row At;
};

/// The least and the greatest value among some objects.
struct Range {
  std::uint64_t Min;
  std::uint64_t Max;
};

/// How often each of some adjacent bytes was read and written.
struct OffsetRange {
  std::uint64_t Offset;
  std::uint64_t Size;
  std::uint64_t Reads;
  std::uint64_t Writes;
};

/// A member of a type. Those of a union overlap. Since 1.1.
class Field {
public:
  /// Such as "pos.x", within a nested structure.
  std::string_view name() const;
  std::string_view typeName() const;
  std::uint64_t offset() const;
  std::uint64_t size() const;
  /// Of the byte that has the most.
  std::optional<std::uint64_t> reads() const;
  std::optional<std::uint64_t> writes() const;

private:
  friend detail::Access;
  Field(detail::Row At, std::size_t Index) : At(At), Index(Index) {}
  detail::Row At;
  std::size_t Index;
};

/// What -fheap-profile=detail knows of a context. Since 1.1.
class Usage {
public:
  /// It covers all of the context's objects and accesses. Otherwise some came
  /// from runs or code without detail.
  bool isComplete() const;
  /// The objects that it covers, and their sizes.
  std::uint64_t objects() const;
  std::uint64_t bytes() const;

  /// These are unset if code without detail may have made all of the accesses.
  std::optional<std::uint64_t> bytesRead() const;
  std::optional<std::uint64_t> bytesWritten() const;
  std::optional<std::uint64_t> bytesTouched() const;
  std::optional<std::uint64_t> bytesOnlyWritten() const;

  /// The name and the size of an object's type, or of its elements'.
  std::string_view typeName() const;
  std::optional<std::uint64_t> typeSize() const;
  /// By offset. Empty if they are unknown.
  std::vector<Field> fields() const;
  /// From 0 on, within an element if there is a typeSize(). Offsets past the
  /// last range were not measured.
  std::vector<OffsetRange> offsets() const;

private:
  friend detail::Access;
  explicit Usage(detail::Row At) : At(At) {}
  detail::Row At;
};

/// The objects that were allocated with one source-level stack.
class Context {
public:
  /// Innermost first.
  std::vector<Frame> stack() const;
  /// The innermost call outside of system libraries and allocator wrappers.
  /// Unset if the stack is empty.
  std::optional<Frame> site() const;
  /// Outer frames are missing.
  bool isTruncated() const;
  /// Repeats of a recursive frame were left out.
  bool isRecursionFolded() const;
  /// It stands for all stacks past the runtime's limit, and has no frames.
  bool isOverflow() const;

  std::optional<std::uint64_t> allocations() const;
  std::optional<std::uint64_t> bytes() const;
  std::optional<Range> sizeRange() const;
  std::optional<std::uint64_t> accesses() const;
  std::optional<Range> accessRange() const;
  std::optional<Sum> totalLifetimeNs() const;
  std::optional<Range> lifetimeRangeNs() const;
  /// Whether two of its objects were ever live at once.
  std::optional<bool> overlapped() const;
  /// Objects that were freed on another CPU.
  std::optional<std::uint64_t> migrated() const;
  /// Objects that their thread freed before its next allocation.
  std::optional<std::uint64_t> temporary() const;
  std::optional<std::uint64_t> leakedObjects() const;
  std::optional<std::uint64_t> leakedBytes() const;
  /// Its leaks are blocks that a system library keeps for itself.
  bool isPermanent() const;
  /// Its share of Totals::peakBytes().
  std::optional<std::uint64_t> bytesAtPeak() const;

  // Since 1.3.

  std::optional<std::uint64_t> lostBytes() const;
  std::optional<std::uint64_t> reachableBytes() const;
  std::optional<std::uint64_t> pinnedBytes() const;
  std::optional<std::uint64_t> mappedBytes() const;
  std::optional<std::uint64_t> steadyGrowthBytes() const;
  /// Its live bytes at those moments of the process with the highest peak at
  /// which it was among the leading contexts.
  std::vector<Level> history() const;

  /// Unset if no run was in detail mode. Since 1.1.
  std::optional<Usage> usage() const;

  Hotness hotness() const;
  Longevity longevity() const;

private:
  friend detail::Access;
  explicit Context(detail::Row At) : At(At) {}
  detail::Row At;
};

/// A reason why some figures are incomplete or may be off. Since 1.2.
struct Caveat {
  /// As in the JSON report.
  std::string_view Kind;
  std::string_view Message;
};

/// Copies are cheap, and share their data.
class Profile {
public:
  Totals totals() const;
  /// Some figures were scaled up from samples.
  bool isEstimated() const;
  /// Those besides isEstimated(). Since 1.2.
  std::vector<Caveat> caveats() const;
  std::vector<Process> processes() const;
  /// In an order that does not depend on that of the inputs.
  std::vector<Context> contexts() const;
  /// Of the objects that the program carved from its own arenas. They are in no
  /// total but accesses. Since 1.1.
  std::vector<Context> poolContexts() const;
  /// What went wrong short of an error, such as a binary that was not found.
  const std::vector<std::string> &warnings() const;

private:
  friend detail::Access;
  explicit Profile(std::shared_ptr<const detail::Data> Shared)
      : Shared(std::move(Shared)) {}
  std::shared_ptr<const detail::Data> Shared;
};

/// Where to look for the binaries of raw profiles, if they have moved.
class Options {
public:
  /// As --binary-dir.
  Options &addBinaryDir(std::string Folder);
  /// As --sysroot.
  Options &setSysroot(std::string Folder);

private:
  friend detail::Access;
  std::shared_ptr<const detail::Settings> Shared;
};

/// A profile, or the reason why there is none.
class [[nodiscard]] Result {
public:
  explicit operator bool() const { return Value.index() == 0; }
  /// These two need a profile.
  const Profile &operator*() const { return std::get<Profile>(Value); }
  const Profile *operator->() const { return &**this; }
  /// Names the file and the cause. Empty if there is a profile.
  std::string error() const {
    return *this ? std::string() : std::get<std::string>(Value);
  }

private:
  friend detail::Access;
  explicit Result(std::variant<Profile, std::string> Value)
      : Value(std::move(Value)) {}
  std::variant<Profile, std::string> Value;
};

/// Reads and merges raw files, merged files and the profiles in folders.
Result load(const std::vector<std::string> &Paths, const Options &How = {});

} // namespace v1
} // namespace heapprof::reader

#endif // HEAPPROF_READER_H
