//===- Assert.h - The runtime's invariants ----------------------*- C++ -*-===//

#ifndef HEAPPROF_RUNTIME_SUPPORT_ASSERT_H
#define HEAPPROF_RUNTIME_SUPPORT_ASSERT_H

#include "runtime/support/Diagnostics.h"

/// Is checked in a build with -DHEAPPROF_ASSERTIONS=ON. libc's `assert` will
/// not do, since it allocates.
#ifdef HEAPPROF_ASSERTIONS
#define HEAPPROF_ASSERT(Condition)                                             \
  ((Condition)                                                                 \
       ? void()                                                                \
       : ::heapprof::rt::assertionFailed(#Condition, __FILE_NAME__, __LINE__))
#else
#define HEAPPROF_ASSERT(Condition)                                             \
  static_cast<void>(sizeof(static_cast<bool>(Condition)))
#endif

namespace heapprof::rt {

[[noreturn, gnu::cold, clang::preserve_most]] inline void
assertionFailed(const char *Condition, const char *File, uint64_t Line) {
  die(File, ':', Line, ": assertion failed: ", Condition);
}

} // namespace heapprof::rt

#endif // HEAPPROF_RUNTIME_SUPPORT_ASSERT_H
