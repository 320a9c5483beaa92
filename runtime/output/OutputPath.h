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
};

constexpr std::string_view DefaultPattern = "heapprof.%e.%h.%p.heapraw";

/// Appends \p Pattern with its sequences replaced. An unknown one stays as it
/// is.
void appendExpanded(PathText &Path, std::string_view Pattern,
                    const PathFields &Fields);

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
