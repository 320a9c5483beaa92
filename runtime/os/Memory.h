//===- Memory.h - Pages from the kernel -------------------------*- C++ -*-===//

#ifndef HEAPPROF_RUNTIME_OS_MEMORY_H
#define HEAPPROF_RUNTIME_OS_MEMORY_H

#include "runtime/os/Addresses.h"

#include <cstddef>
#include <cstdint>
#include <span>

namespace heapprof::rt::os {

/// Maps zeros, of which only the pages written take memory. Null on failure.
void *mapPages(size_t Size);
/// The same for a good part of the address space. It leaves the program's
/// break, its stack and its other mappings room to grow.
void *mapApart(size_t Size);
/// Finds where mapApart would put several mappings, and makes none of them.
/// Returns how many of the \p Places it has set.
size_t planApart(size_t Size, std::span<char *> Places);
/// Maps zeros at a place that is free. Returns 0 or an errno value.
int mapExactly(void *Place, size_t Size);
/// From now on, mapPages stays away from where the program's mappings go.
void keepMappingsApart();
void unmapPages(void *Begin, size_t Size);
/// Gives whole pages back to the kernel. They read as zeros afterwards.
void releasePages(void *Begin, size_t Size);
/// Spares fork and core dumps the work of copying these pages, where the kernel
/// can. A child must still release them to be sure that they hold zeros.
void excludeFromCopies(void *Begin, size_t Size);

/// Whether the aligned word at \p Address can be read. Makes a system call.
bool isReadable(uintptr_t Address);

/// Within this scope, the thread can read memory by its untagged address, even
/// if the program has memory tagging on.
class UncheckedTags {
public:
  UncheckedTags();
  UncheckedTags(const UncheckedTags &) = delete;
  UncheckedTags &operator=(const UncheckedTags &) = delete;
  ~UncheckedTags();

private:
  /// The thread's earlier setting, or else 0.
  long Saved = 0;
};

/// Acts as a full memory fence in every thread of the process.
void fenceAllThreads();

} // namespace heapprof::rt::os

#endif // HEAPPROF_RUNTIME_OS_MEMORY_H
