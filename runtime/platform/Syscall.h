//===- Syscall.h - System calls without libc --------------------*- C++ -*-===//
//
// The runtime calls the kernel directly. That leaves errno alone, is never a
// cancellation point, cannot be interposed, and works before libc has started.
// Only this folder includes this file.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_RUNTIME_PLATFORM_SYSCALL_H
#define HEAPPROF_RUNTIME_PLATFORM_SYSCALL_H

#include <cerrno>
#include <cstdint>
#include <sys/syscall.h>
#include <type_traits>

namespace heapprof::platform {

template <typename T> long toRegister(T Value) {
  if constexpr (std::is_pointer_v<T> || std::is_null_pointer_v<T>)
    return reinterpret_cast<long>(Value);
  else
    return static_cast<long>(Value);
}

/// Returns the kernel's result, which is a negated errno value on failure.
template <typename... Ts> long systemCall(long Number, Ts... Arguments) {
  const long Values[6] = {toRegister(Arguments)...};
  register long Fourth asm("r10") = Values[3];
  register long Fifth asm("r8") = Values[4];
  register long Sixth asm("r9") = Values[5];
  asm volatile("syscall"
               : "+a"(Number)
               : "D"(Values[0]), "S"(Values[1]), "d"(Values[2]), "r"(Fourth),
                 "r"(Fifth), "r"(Sixth)
               : "rcx", "r11", "memory");
  return Number;
}

/// The same, repeated for as long as a signal interrupts it.
template <typename... Ts> long restartingCall(long Number, Ts... Arguments) {
  long Result;
  do
    Result = systemCall(Number, Arguments...);
  while (Result == -EINTR);
  return Result;
}

} // namespace heapprof::platform

#endif // HEAPPROF_RUNTIME_PLATFORM_SYSCALL_H
