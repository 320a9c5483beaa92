//===- Layout.h - The size of pages and of the address space ----*- C++ -*-===//
//
// Where the processor leaves no choice, these are constants. They need no
// relocation, no thread-local storage and no libc.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_RUNTIME_OS_LAYOUT_H
#define HEAPPROF_RUNTIME_OS_LAYOUT_H

#include "runtime/arch/Arch.h"

#include <atomic>
#include <bit>
#include <cstddef>
#include <cstdint>

namespace heapprof::rt::os {

[[gnu::cold]] unsigned findPageShift();
[[gnu::cold]] unsigned findAddressBits();

/// Calls \p Find the first time, unless the bounds are equal.
template <unsigned Min, unsigned Max, unsigned (*Find)()> unsigned foundOnce() {
  if constexpr (Min == Max) {
    return Min;
  } else {
    static constinit std::atomic<unsigned> Known = 0;
    if (Known.load(std::memory_order_relaxed) == 0) [[unlikely]]
      Known.store(Find(), std::memory_order_relaxed);
    return Known.load(std::memory_order_relaxed);
  }
}

inline size_t pageSize() {
  return size_t{1}
         << foundOnce<std::countr_zero(arch::MinPageSize),
                      std::countr_zero(arch::MaxPageSize), findPageShift>();
}

/// No address of the process is as high as this.
inline uintptr_t addressSpaceSize() {
  return uintptr_t{1} << foundOnce<arch::MinAddressBits, arch::MaxAddressBits,
                                   findAddressBits>();
}

} // namespace heapprof::rt::os

#endif // HEAPPROF_RUNTIME_OS_LAYOUT_H
