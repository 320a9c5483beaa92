//===- Support.h - Basics that do not allocate ------------------*- C++ -*-===//

#ifndef HEAPPROF_ALLOCATOR_SLABS_SUPPORT_H
#define HEAPPROF_ALLOCATOR_SLABS_SUPPORT_H

#include <algorithm>
#include <cerrno>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <ctime>
#include <unistd.h>

#define EXPORT extern "C" [[gnu::visibility("default")]]
/// On a declaration, lets other files reach a variable without the GOT.
#define INTERNAL [[gnu::visibility("hidden")]]

namespace heapprof::alloc {

constexpr size_t KiB = 1024;
constexpr size_t MiB = 1024 * KiB;
constexpr size_t MinAlignment = alignof(std::max_align_t);
constexpr size_t MinPageSize = 4 * KiB;
/// It goes with the smallest pages. With larger ones, advice on a range of this
/// size may have no effect.
constexpr size_t HugePageSize = 2 * MiB;

/// It may be larger than a slab.
inline size_t pageSize() { return getpagesize(); }

/// MADV_COLLAPSE, which the headers of Linux before 6.1 lack.
constexpr int CollapseAdvice = 25;

constexpr uintptr_t alignDown(uintptr_t Value, size_t Alignment) {
  return Value & ~(Alignment - 1);
}

constexpr uintptr_t alignUp(uintptr_t Value, size_t Alignment) {
  return alignDown(Value + Alignment - 1, Alignment);
}

inline uintptr_t addressOf(const void *Pointer) {
  return reinterpret_cast<uintptr_t>(Pointer);
}

template <typename T = void> T *pointerTo(uintptr_t Address) {
  return reinterpret_cast<T *>(Address); // NOLINT(performance-no-int-to-ptr)
}

/// Reads a coarse clock. It is never 0.
inline int64_t second() {
  timespec Now = {};
  clock_gettime(CLOCK_MONOTONIC_COARSE, &Now);
  return Now.tv_sec + 1;
}

/// Memory that is needed again this soon was not worth releasing.
inline bool isRecent(int64_t Second) {
  return Second != 0 && second() - Second <= 1;
}

/// Hides from the program what system calls in this scope do to errno.
class ErrnoKeeper {
public:
  ErrnoKeeper() = default;
  ErrnoKeeper(const ErrnoKeeper &) = delete;
  ErrnoKeeper &operator=(const ErrnoKeeper &) = delete;
  ~ErrnoKeeper() { errno = Saved; }

private:
  int Saved = errno;
};

[[gnu::cold]] inline void *outOfMemory() {
  errno = ENOMEM;
  return nullptr;
}

/// Prints to standard error, whatever the state of stdio.
template <typename... Ts>
[[gnu::cold]] void print(const char *Format, Ts... Values) {
  const ErrnoKeeper Keeper;
  char Line[256];
  const size_t Size = std::snprintf(Line, sizeof Line, Format, Values...);
  [[maybe_unused]] const ssize_t Written =
      write(STDERR_FILENO, Line, std::min(Size, sizeof Line - 1));
}

} // namespace heapprof::alloc

#endif // HEAPPROF_ALLOCATOR_SLABS_SUPPORT_H
