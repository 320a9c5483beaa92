//===- Modules.h - The executable and its libraries -------------*- C++ -*-===//
//
// Nothing here takes the dynamic loader's lock or allocates.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_RUNTIME_OS_MODULES_H
#define HEAPPROF_RUNTIME_OS_MODULES_H

#include <cstddef>
#include <cstdint>
#include <elf.h>
#include <optional>
#include <span>
#include <string_view>

namespace heapprof::rt::os {

bool isDynamicallyLinked();

/// False while a thread is adding a module to the list, or taking one out.
bool loaderIsIdle();
/// The path that was given to `exec`.
std::string_view executedName();
/// The absolute path of the file that is mapped from \p Begin on, or nothing.
/// It opens a file in /proc. \p Buffer should hold two paths.
std::string_view fileMappedAt(uintptr_t Begin, char *Buffer, size_t Size);

/// Valid until the module is unloaded.
class LoadedModule {
public:
  static std::optional<LoadedModule> containing(uintptr_t Address);
  static std::optional<LoadedModule> containing(const void *Address) {
    return containing(reinterpret_cast<uintptr_t>(Address));
  }
  static std::optional<LoadedModule> executable();
  static std::optional<LoadedModule> loader();

  /// Visits the modules in the order in which the loader searches them. No
  /// other thread may load or unload one meanwhile.
  template <typename Visitor> static void forEach(Visitor Visit) {
    for (auto Each = executable(); Each; Each = Each->next())
      Visit(*Each);
  }

  bool operator==(const LoadedModule &Other) const {
    return LinkMap == Other.LinkMap;
  }
  /// Differs between the modules that are loaded at one time, and is not 0.
  uintptr_t identity() const { return reinterpret_cast<uintptr_t>(LinkMap); }

  /// What to subtract from an address to get the one in the file.
  uintptr_t bias() const;
  /// The .eh_frame_hdr section, or null.
  const uint8_t *unwindIndex() const { return UnwindIndex; }
  std::string_view buildId() const;
  /// The version of the ABI, if it was linked with -fheap-profile, or else 0.
  uint32_t instrumentationVersion() const;
  bool hasGoRuntime() const;
  /// Empty if they are not in memory.
  std::span<const Elf64_Phdr> segments() const;
  /// Null in a static executable.
  const Elf64_Dyn *dynamicSection() const;
  /// The name that the module was loaded by, which is empty for the executable.
  std::string_view name() const;
  /// Where its file is mapped from the start.
  uintptr_t begin() const { return Begin; }

private:
  std::optional<LoadedModule> next() const;
  std::string_view note(std::string_view Owner, uint32_t Type) const;

  const void *LinkMap = nullptr;
  const uint8_t *UnwindIndex = nullptr;
  uintptr_t Begin = 0;
};

} // namespace heapprof::rt::os

#endif // HEAPPROF_RUNTIME_OS_MODULES_H
