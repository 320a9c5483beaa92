//===- Bindings.h - Makes sure that calls reach the runtime -----*- C++ -*-===//
//
// A call normally reaches an interceptor because the loader searches the
// executable and preloaded libraries first. That fails in four cases:
//
// - `--exclude-libs` or a version script has hidden the executable's symbols;
// - a library is loaded with RTLD_DEEPBIND, and searches libc first;
// - the function is an extension, which the runtime does not export;
// - the executable exports a bundled allocator that the linker has wrapped.
//
// The remedy is the same for all: the library that defines the function is made
// to give out our address for it, and references that are bound already are
// pointed at ours.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_RUNTIME_INTERPOSE_BINDINGS_H
#define HEAPPROF_RUNTIME_INTERPOSE_BINDINGS_H

namespace heapprof::rt {

/// To be called once, before the program's own code. It puts the extensions in
/// place, and any interceptor that the link has hidden. It warns of whatever
/// stays out of reach.
void bindStandIns();

/// To be called before a library is loaded with RTLD_DEEPBIND.
void bindStandInsDeeply(const char *Name);

/// Warns of what came with `dlopen` and is not tracked. It never waits, and is
/// safe in a signal handler.
void warnOfLateModules();

/// Spans a call of `dlclose`, and first warns as warnOfLateModules does.
class UnloadScope {
public:
  UnloadScope();
  UnloadScope(const UnloadScope &) = delete;
  UnloadScope &operator=(const UnloadScope &) = delete;
  ~UnloadScope();
};

} // namespace heapprof::rt

#endif // HEAPPROF_RUNTIME_INTERPOSE_BINDINGS_H
