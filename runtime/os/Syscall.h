//===- Syscall.h - System calls without libc --------------------*- C++ -*-===//
//
// The runtime calls the kernel directly. That leaves errno alone, is never a
// cancellation point, cannot be interposed, and works before libc has started.
// Only this folder and library/ include this file.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_RUNTIME_OS_SYSCALL_H
#define HEAPPROF_RUNTIME_OS_SYSCALL_H

#include "runtime/arch/Arch.h"

#include <cerrno>
#include <cstdint>
#include <sys/syscall.h>
#include <type_traits>

namespace heapprof::rt::os {

template <typename T> long toRegister(T Value) {
  if constexpr (std::is_pointer_v<T> || std::is_null_pointer_v<T>)
    return reinterpret_cast<long>(Value);
  else
    return static_cast<long>(Value);
}

/// Returns the kernel's result, which is a negated errno value on failure.
template <typename... Ts> long systemCall(long Number, Ts... Arguments) {
  return arch::enterKernel(Number, {toRegister(Arguments)...});
}

/// The same, repeated for as long as a signal interrupts it.
template <typename... Ts> long restartingCall(long Number, Ts... Arguments) {
  long Result;
  do
    Result = systemCall(Number, Arguments...);
  while (Result == -EINTR);
  return Result;
}

} // namespace heapprof::rt::os

#endif // HEAPPROF_RUNTIME_OS_SYSCALL_H
