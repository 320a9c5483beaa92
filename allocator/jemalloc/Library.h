//===- Library.h - jemalloc's own functions ---------------------*- C++ -*-===//
//
// We define the same names, so we call jemalloc's through pointers. The next
// definition would not do: libc precedes jemalloc if only we depend on it.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_ALLOCATOR_JEMALLOC_LIBRARY_H
#define HEAPPROF_ALLOCATOR_JEMALLOC_LIBRARY_H

#include "allocator/Support.h"

#include <atomic>
#include <cstdlib>
#include <jemalloc/jemalloc.h>

namespace heapprof::alloc::je {

template <typename Result, typename... Ts> struct Function {
  Result operator()(Ts... Arguments) const {
    return reinterpret_cast<Result (*)(Ts...)>(
        Address.load(std::memory_order_relaxed))(Arguments...);
  }
  std::atomic<void *> Address = nullptr;
};

using Printer = void(void *, const char *);

struct Library {
  Function<void *, size_t> Malloc;
  Function<void *, size_t, size_t> Calloc;
  Function<void *, void *, size_t> Realloc;
  Function<void, void *> Free;
  Function<void *, size_t, int> Mallocx;
  Function<void *, void *, size_t, int> Rallocx;
  Function<size_t, void *, size_t, size_t, int> Xallocx;
  Function<size_t, const void *, int> Sallocx;
  Function<void, void *, int> Dallocx;
  Function<void, void *, size_t, int> Sdallocx;
  Function<size_t, size_t, int> Nallocx;
  Function<int, const char *, void *, size_t *, void *, size_t> Mallctl;
  Function<int, const char *, size_t *, size_t *> NameToMib;
  Function<int, const size_t *, size_t, void *, size_t *, void *, size_t> ByMib;
  Function<void, Printer *, void *, const char *> PrintStats;
};

/// Valid once a call of jemalloc() has returned.
INTERNAL extern constinit Library Real;
INTERNAL extern constinit std::atomic<bool> IsResolved;

/// Thread-safe, and does not allocate.
void resolve();

inline const Library &jemalloc() {
  if (!IsResolved.load(std::memory_order_acquire)) [[unlikely]]
    resolve();
  return Real;
}

/// The fields of the flags that MALLOCX_TCACHE and MALLOCX_ARENA set.
constexpr int CacheBits = 0xfff << 8;
constexpr int ArenaBits = ~0 << 20;

// These return whether they succeeded.

template <typename T> bool readControl(const char *Name, T &Value) {
  size_t Size = sizeof(T);
  return jemalloc().Mallctl(Name, static_cast<void *>(&Value), &Size, nullptr,
                            0) == 0;
}

template <typename T> bool writeControl(const char *Name, T Value) {
  return jemalloc().Mallctl(Name, nullptr, nullptr, static_cast<void *>(&Value),
                            sizeof(T)) == 0;
}

} // namespace heapprof::alloc::je

#endif // HEAPPROF_ALLOCATOR_JEMALLOC_LIBRARY_H
