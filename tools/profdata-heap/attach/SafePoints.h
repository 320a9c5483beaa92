//===- SafePoints.h - Where a thread may be given a call --------*- C++ -*-===//
//
// Loading a library needs the allocator and the loader, so the thread must be
// in the middle of neither. That is so if it runs the program's own code, or
// waits in a system call that neither of them makes; unless it does that in a
// signal handler that has interrupted them, or in a library's constructor.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_TOOLS_PROFDATA_HEAP_ATTACH_SAFEPOINTS_H
#define HEAPPROF_TOOLS_PROFDATA_HEAP_ATTACH_SAFEPOINTS_H

#include "tools/profdata-heap/attach/BorrowedThread.h"
#include "tools/profdata-heap/attach/Modules.h"

namespace heapprof::attach {

/// What an injected function may call.
enum class Needs : uint8_t { WhatHandlersMay, AllocatorAndLoader };

/// Whether a thread that is blocked in \p Call may be within the allocator.
bool mayWaitForAllocator(const SystemCall &Call);
/// Whether the kernel resumes \p Call just where a stop has interrupted it. Any
/// other starts its timeout again, or may return what it has done so far.
bool resumesExactly(const SystemCall &Call);
/// Whether a stop may make \p Call return with part of its bytes transferred.
bool mayBeCutShort(const SystemCall &Call);

class SafePoints {
public:
  SafePoints(const Process &Target, llvm::ArrayRef<Module> Modules);

  /// Says why \p Thread cannot make such a call now, or returns nothing.
  llvm::StringRef obstacle(const BorrowedThread &Thread, Needs What) const;

  /// Whether \p Thread, which holds none of the loader's locks, is to wait for
  /// one. Its holder might in turn be waiting for this thread.
  bool waitsForLoader(const BorrowedThread &Thread,
                      const SystemCall &Call) const;

private:
  bool isSensitive(uint64_t Code) const;
  bool isInOwnCode(const Registers &At) const;
  bool hasInterruptedSensitiveCode(const BorrowedThread &Thread,
                                   const Mapping &Stack) const;
  /// The threads that hold a lock of the loader's, by the IDs that they know.
  std::vector<pid_t> holdersOfLoader() const;

  const Process &Target;
  /// The allocator, the loader, and what they call.
  std::vector<Module> Sensitive;
  std::optional<Module> Loader;
  Mapping Vdso;
};

} // namespace heapprof::attach

#endif // HEAPPROF_TOOLS_PROFDATA_HEAP_ATTACH_SAFEPOINTS_H
