//===- Strings.h - Counts libc's string functions ---------------*- C++ -*-===//

#ifndef HEAPPROF_RUNTIME_INTERPOSE_STRINGS_H
#define HEAPPROF_RUNTIME_INTERPOSE_STRINGS_H

#include <cstddef>
#include <cstdint>

namespace heapprof::rt {

constexpr size_t NoLimit = SIZE_MAX;

/// Counts nothing.
size_t lengthOf(const char *String, size_t Limit = NoLimit);
/// Counts a string that is read to its end, and returns its length.
size_t countWhole(const char *String, size_t Limit = NoLimit);
/// Counts a string of length \p Old that gains \p New bytes, with the
/// terminator.
void countAppended(char *To, size_t Old, size_t New);

} // namespace heapprof::rt

#endif // HEAPPROF_RUNTIME_INTERPOSE_STRINGS_H
