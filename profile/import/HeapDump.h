//===- HeapDump.h - The profiles of jemalloc and gperftools -----*- C++ -*-===//
//
// Both list stacks of return addresses with their counts, and then the memory
// map of the process.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_PROFILE_IMPORT_HEAPDUMP_H
#define HEAPPROF_PROFILE_IMPORT_HEAPDUMP_H

#include "profile/import/LineReader.h"
#include "profile/model/Profile.h"
#include "profile/symbolize/Symbolizer.h"

namespace heapprof {

struct HeapDump {
  struct Amount {
    uint64_t Objects = 0;
    uint64_t Bytes = 0;
    bool operator==(const Amount &) const = default;
  };

  /// Its amounts are already scaled up from samples.
  struct Stack {
    Amount Live;
    Amount Allocated;
    StackKind Kind = StackKind::Complete;
    /// Innermost first.
    std::vector<uint64_t> Addresses;
  };

  /// A part of a file.
  struct Mapping {
    uint64_t Start = 0;
    uint64_t End = 0;
    uint64_t FileOffset = 0;
    uint64_t Inode = 0;
    std::string Path;
    bool IsCode = false;
  };

  std::vector<Stack> Stacks;
  /// Ascending.
  std::vector<Mapping> Mappings;
  /// The executable, or empty if it is unknown.
  std::string ProgramPath;
  /// A hash of where the program and its stack were loaded, which differs from
  /// run to run but not between the dumps of one.
  uint64_t Layout = 0;
  uint64_t FileSize = 0;
  bool CountsAllocations = false;
  bool Estimated = false;

  /// Returns the mapping that holds \p Address, or null.
  const Mapping *find(uint64_t Address) const;
  /// Returns the path of the executable, which a dump does not state, or an
  /// empty one. \p HeapStart is the address of "[heap]", or 0 without one.
  llvm::StringRef findProgram(uint64_t HeapStart) const;
};

llvm::Expected<HeapDump> readJemalloc(LineReader &Lines);
llvm::Expected<HeapDump> readGperftools(LineReader &Lines);

/// The facts about a dump that only its file name tells.
struct DumpName {
  /// The same for all dumps of a process. Empty if the file was renamed.
  std::string Series;
  uint64_t Number = 0;
  uint32_t Pid = 0;
  bool AtExit = false;

  static DumpName parse(llvm::StringRef Path);
};

/// Returns an ID that all dumps of a process share. A forked child has its
/// parent's layout, so the lowest 32 bits are the pid.
UInt128 runIdOf(const HeapDump &Dump, const DumpName &Name);

/// The ID that a dump with the ID \p Id would have if its pid were unknown.
/// Unset if the run is not from a dump.
std::optional<UInt128> idWithoutPid(UInt128 Id);

/// \p Written is the file's modification time, if it has one.
llvm::Expected<Profile>
symbolizeDump(const HeapDump &Dump, const DumpName &Name, Symbolizer &Symbols,
              std::optional<llvm::sys::TimePoint<>> Written = std::nullopt);

} // namespace heapprof

#endif // HEAPPROF_PROFILE_IMPORT_HEAPDUMP_H
