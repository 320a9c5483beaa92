//===- OutputPath.h - Where a profile goes ----------------------*- C++ -*-===//

#ifndef HEAPPROF_RUNTIME_OUTPUT_OUTPUTPATH_H
#define HEAPPROF_RUNTIME_OUTPUT_OUTPUTPATH_H

#include "runtime/support/Text.h"

#include <cstdint>
#include <optional>
#include <string_view>

namespace heapprof::rt {

/// What the `%` sequences of a pattern stand for.
struct PathFields {
  std::string_view Program;
  std::string_view Host;
  uint64_t Pid;
  std::optional<uint64_t> Rank;
  uint64_t DumpNumber;
  /// In seconds since 1970.
  uint64_t Time;
};

constexpr std::string_view DefaultPattern = "heapprof.%e.%h.%p.heapraw";

/// Appends \p Pattern with its sequences replaced. An unknown one stays as it
/// is.
void appendExpanded(PathText &Path, std::string_view Pattern,
                    const PathFields &Fields);

/// The first letter after a `%` in \p Pattern that is among \p Letters, or with
/// \p Among false the first that is not.
std::optional<char> findSequence(std::string_view Pattern,
                                 std::string_view Letters, bool Among);

/// Whether each dump is to get a file of its own.
inline bool namesEachDump(std::string_view Pattern) {
  return findSequence(Pattern, "nt", /*Among=*/true).has_value();
}
inline std::optional<char> findUnknownSequence(std::string_view Pattern) {
  return findSequence(Pattern, "ehnprt%", /*Among=*/false);
}

/// Sets \p Out to \p Path with \p Number before its `.heapraw`, or at its end.
void numberPath(PathText &Out, std::string_view Path, uint64_t Number);

/// \p Path up to and including its last slash.
inline std::string_view folderOf(std::string_view Path) {
  return {Path.data(), Path.rfind('/') + 1};
}

inline std::string_view fileNameOf(std::string_view Path) {
  Path.remove_prefix(folderOf(Path).size());
  return Path;
}

} // namespace heapprof::rt

#endif // HEAPPROF_RUNTIME_OUTPUT_OUTPUTPATH_H
