//===- Backing.h - The allocator behind the placement layer -----*- C++ -*-===//
//
// It serves all that is not placed, through its public functions alone. It is
// the program's own allocator, if that links one. Otherwise it is the one that
// this library was linked with, or else libc's.
//
// Everything here is thread-safe, and works before any constructor has run.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_ALLOCATOR_BACKING_H
#define HEAPPROF_ALLOCATOR_BACKING_H

#include <cstddef>
#include <string_view>

namespace heapprof::alloc {

/// PosixMemalign, UsableSize and Trim are null if it lacks them.
struct Backing {
  void *(*Malloc)(size_t);
  void *(*Calloc)(size_t, size_t);
  void *(*Realloc)(void *, size_t);
  int (*PosixMemalign)(void **, size_t, size_t);
  void (*Free)(void *);
  size_t (*UsableSize)(void *);
  int (*Trim)(size_t);
  /// In a program that was not linked with hints, libc precedes this library.
  /// Only RTLD_DEEPBIND brings calls here then. Their results must suit the
  /// program's `free`, so nothing is placed.
  bool IsInCharge;
  /// It is the mimalloc that this library was linked with.
  bool IsOurMimalloc = false;
};

const Backing &backing();

/// Whether nothing stands between the program's malloc and free and ours.
bool bindsToUs();

/// The definition of a function that one of ours hides.
struct HiddenFunction {
  /// Null if there is none.
  void *Address;
  bool IsOfBacking;
};
HiddenFunction findHidden(std::string_view Name);

} // namespace heapprof::alloc

#endif // HEAPPROF_ALLOCATOR_BACKING_H
