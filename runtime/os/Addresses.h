//===- Addresses.h - Arithmetic on addresses --------------------*- C++ -*-===//

#ifndef HEAPPROF_RUNTIME_OS_ADDRESSES_H
#define HEAPPROF_RUNTIME_OS_ADDRESSES_H

#include "runtime/os/Layout.h"

#include <cstddef>
#include <cstdint>

namespace heapprof::rt {

constexpr uintptr_t alignDown(uintptr_t Value, uintptr_t Alignment) {
  return Value & ~(Alignment - 1);
}
constexpr uintptr_t alignUp(uintptr_t Value, uintptr_t Alignment) {
  return alignDown(Value + Alignment - 1, Alignment);
}

/// The runtime knows an object by its address alone, whatever tag a pointer to
/// it has.
constexpr uintptr_t untagged(uintptr_t Pointer) {
  return Pointer & ~arch::TagBits;
}
inline uintptr_t untagged(const void *Pointer) {
  return untagged(reinterpret_cast<uintptr_t>(Pointer));
}

struct AddressRange {
  uintptr_t Begin = 0;
  uintptr_t End = 0;

  uintptr_t size() const { return End - Begin; }
  bool contains(uintptr_t Address) const {
    return Address - Begin < End - Begin;
  }

  static AddressRange of(const void *Begin, size_t Size) {
    const uintptr_t Address = untagged(Begin);
    return {Address, Address + Size};
  }
};

} // namespace heapprof::rt

#endif // HEAPPROF_RUNTIME_OS_ADDRESSES_H
