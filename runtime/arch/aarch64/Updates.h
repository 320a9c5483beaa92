//===- Updates.h - A library that is not counted ----------------*- C++ -*-===//

#ifndef HEAPPROF_RUNTIME_ARCH_AARCH64_UPDATES_H
#define HEAPPROF_RUNTIME_ARCH_AARCH64_UPDATES_H

namespace heapprof::rt::arch {

/// See x86_64/Updates.h. No code has to change here: a library's routines touch
/// nothing until its add function has told them where a thread's state is.
template <typename Editor> void disableUpdates(const void *, Editor) {}

} // namespace heapprof::rt::arch

#endif // HEAPPROF_RUNTIME_ARCH_AARCH64_UPDATES_H
