//===- Adoption.h - Counts libraries under `record` -------------*- C++ -*-===//
//
// The preloaded runtime's side of format/Library.h. It calls one of these,
// once, before any constructor.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_RUNTIME_INTERPOSE_ADOPTION_H
#define HEAPPROF_RUNTIME_INTERPOSE_ADOPTION_H

namespace heapprof::rt {

/// Counts the instrumented libraries that the program started with, and from
/// now on each that it loads. The tracker must have started.
void adoptLibraries();
/// Makes them all run uncounted instead.
void disableLibraries();

} // namespace heapprof::rt

#endif // HEAPPROF_RUNTIME_INTERPOSE_ADOPTION_H
