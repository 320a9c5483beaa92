//===- Job.h - What Clang is going to do with a command line ----*- C++ -*-===//

#ifndef HEAPPROF_DRIVER_JOB_H
#define HEAPPROF_DRIVER_JOB_H

#include "driver/Arguments.h"

#include <cstdint>
#include <string>

namespace heapprof::driver {

class CommandLine;
class Toolchain;

enum class Phase : uint8_t {
  None, ///< As for `--version` or a command line without inputs.
  Preprocess,
  Compile, ///< Anything between preprocessing and linking.
  Link,
};

enum class LinkOutput : uint8_t { Executable, SharedLibrary, Relocatable };

enum class Linker : uint8_t {
  Default,
  MatchingLLD, ///< The only one that can load the plugin.
  Other,
};

/// A string that names a flag or an argument is empty if there is none.
struct LinkJob {
  LinkOutput Output = LinkOutput::Executable;
  /// Whether the user asks the linker for a build ID.
  bool HasOwnBuildID = false;
  /// Whether Clang adds the C++ library by itself.
  bool HasImplicitCXXLibrary = false;
  /// The linker argument by which the user adds it.
  std::string ExplicitCXXLibrary;
  /// The linker argument that adds an allocator's shared library.
  std::string AllocatorLibrary;
  /// Whether any argument names an allocator's library, of either kind.
  bool NamesAllocator = false;
  /// Whether -Bstatic is in force after the user's arguments.
  bool PrefersArchives = false;
  /// -static or -static-pie.
  std::string StaticFlag;

  struct Library {
    /// What follows -l.
    std::string Name;
    bool PrefersArchive;
  };
  /// The arguments that may name objects and archives.
  Arguments Files;
  std::vector<Library> Libraries;
  /// Those that the user names, and then the usual ones of the system.
  Arguments LibraryFolders;

  /// Whether the linker is known to generate code.
  bool IsLTO = false;
  /// Whether it would do so at -O0.
  bool IsUnoptimized = false;
  Linker ChosenLinker = Linker::Default;
  /// The flag that chose the linker.
  std::string LinkerFlag;
};

struct Job {
  Phase LastPhase = Phase::None;
  bool HasLineTables = false;
  bool EmitsForLTO = false;
  /// The file, or "-", that gets preprocessed text with line markers, if any.
  std::string LineMarkersGoTo;
  /// A flag of the user's makes LLVM set up for profile-guided optimization.
  bool HasGuidedPipeline = false;
  /// A flag that brings its own malloc, if any.
  std::string SanitizerFlag;
  /// Such as "aarch64-linux-gnu". It is empty for the driver's own processor.
  std::string CrossTarget;
  /// A flag that selects a system that heapprof has no port to, if any.
  std::string ForeignTargetFlag;
  /// The name of that system, if it is Linux with another C library.
  std::string ForeignLibc;
  /// Filled in if LastPhase is Link.
  LinkJob Link;
};

Job describeJob(const CommandLine &Line, const Toolchain &Tools);

} // namespace heapprof::driver

#endif // HEAPPROF_DRIVER_JOB_H
