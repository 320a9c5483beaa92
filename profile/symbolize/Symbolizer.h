//===- Symbolizer.h - From machine addresses to source frames ---*- C++ -*-===//

#ifndef HEAPPROF_PROFILE_SYMBOLIZE_SYMBOLIZER_H
#define HEAPPROF_PROFILE_SYMBOLIZE_SYMBOLIZER_H

#include "profile/model/Profile.h"
#include "llvm/Support/Chrono.h"
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace heapprof {

/// An executable or shared library, as a run recorded it.
struct ModuleId {
  std::string Path;
  /// The bytes of the GNU build ID, or empty.
  std::string BuildId;
  /// It was linked with -fheap-profile.
  bool Instrumented = false;
  /// Set only if there is no build ID. A binary that changed after this time is
  /// taken to be another build.
  std::optional<llvm::sys::TimePoint<>> ProfileWritten;
  /// Set if the module is known from a memory map alone. Then it may have any
  /// build ID.
  std::optional<uint64_t> Inode = std::nullopt;

  std::strong_ordering operator<=>(const ModuleId &) const = default;
};

class Symbolizer {
public:
  virtual ~Symbolizer() = default;

  /// The inline chain at \p Address, innermost first. Empty if nothing certain
  /// is known.
  virtual std::vector<SourceFrame> symbolize(const ModuleId &Module,
                                             uint64_t Address) = 0;

  /// The address of the byte at an offset in a module's file, if it is known.
  virtual std::optional<uint64_t> addressOf(const ModuleId &,
                                            uint64_t /*FileOffset*/) {
    return std::nullopt;
  }
};

/// Where to look for binaries that are not where the run saw them.
struct SearchPaths {
  std::vector<std::string> BinaryDirs;
  /// A copy of the root folder of the machine that ran the program.
  std::string Sysroot;
};

using WarningHandler = std::function<void(const std::string &)>;

/// Reads ELF files and their DWARF. It warns once about each file that it
/// cannot find as it was in the run, or cannot verify.
std::unique_ptr<Symbolizer> createElfSymbolizer(SearchPaths Paths,
                                                WarningHandler Warn);

} // namespace heapprof

#endif // HEAPPROF_PROFILE_SYMBOLIZE_SYMBOLIZER_H
