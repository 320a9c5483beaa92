//===- Redirection.h - Puts the runtime in and takes it out -----*- C++ -*-===//
//
// A library that is loaded late comes last in the loader's search. So for each
// function that the runtime stands in for, two things are changed:
//
// - the symbol that defines it, which serves the references that are bound
//   lazily and the libraries that are loaded later;
// - each reference that holds its address. One that holds another address is
//   not bound yet, or is a variable that the program has set since.
//
// The same changes in reverse take the runtime out. It is never unloaded, so a
// thread that is still within it, or a pointer to it, does no harm.
//
// The caller of these must hold the loader's lock, or be the only thread.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_RUNTIME_ATTACH_REDIRECTION_H
#define HEAPPROF_RUNTIME_ATTACH_REDIRECTION_H

namespace heapprof::rt {

/// Finds what the interceptors are to call. Calls must not be redirected.
void findOriginals();

/// Returns false if the system forbids some of the changes.
bool redirectCalls();
void restoreCalls();

} // namespace heapprof::rt

#endif // HEAPPROF_RUNTIME_ATTACH_REDIRECTION_H
