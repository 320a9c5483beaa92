//===- Layout.cpp - The size of pages and of the address space ------------===//

#include "runtime/os/Layout.h"

#include "runtime/os/Syscall.h"

#include <sys/mman.h>
#include <utility>

namespace heapprof::rt::os {

/// Advice on an empty range is refused only if it does not begin a page.
unsigned findPageShift() {
  size_t Size = arch::MinPageSize;
  while (Size < arch::MaxPageSize &&
         systemCall(SYS_madvise, Size, 0, MADV_NORMAL) == -EINVAL)
    Size *= 2;
  return std::countr_zero(Size);
}

/// Whether a mapping can begin at \p Address, or one covers it already.
static bool exists(uintptr_t Address) {
  const long Result =
      systemCall(SYS_mmap, Address, 1, PROT_NONE,
                 MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1, 0);
  if (Result >= 0)
    systemCall(SYS_munmap, Result, 1);
  return Result == -EEXIST || std::cmp_equal(Result, Address);
}

/// The stack's address is only a lower bound: an emulator may put it anywhere.
unsigned findAddressBits() {
  const auto Stack = reinterpret_cast<uintptr_t>(__builtin_frame_address(0));
  unsigned Bits = arch::MaxAddressBits;
  for (; Bits > arch::MinAddressBits; --Bits)
    if (const uintptr_t Middle = uintptr_t{1} << (Bits - 1);
        (Stack & ~arch::TagBits) >= Middle || exists(Middle))
      break;
  return Bits;
}

} // namespace heapprof::rt::os
