//===- Alignment.h - Pair the calls of two versions -------------*- C++ -*-===//
//
// Positions alone cannot tell which call is which. Here the new call has taken
// the place of the first, and the first that of the second:
//
//     a = malloc(16);        x = malloc(99);
//     b = malloc(32);        a = malloc(16);
//                            b = malloc(32);
//
// So calls are aligned as the lines of a text are, in order, and what was
// allocated through a call counts for more than where it is.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_TOOLS_PROFDATA_HEAP_COMPARE_ALIGNMENT_H
#define HEAPPROF_TOOLS_PROFDATA_HEAP_COMPARE_ALIGNMENT_H

#include "profile/model/Figures.h"
#include "llvm/ADT/StringRef.h"
#include <vector>

namespace heapprof::compare {

/// What was allocated through a call. It is only compared, so sums may wrap.
struct CallTotals {
  bool Used = false;
  uint64_t Objects = 0;
  uint64_t Bytes = 0;
  uint64_t Accesses = 0;
  Range Size;

  void add(const CallTotals &Other) {
    Used |= Other.Used;
    Objects += Other.Objects;
    Bytes += Other.Bytes;
    Accesses += Other.Accesses;
    Size.add(Other.Size);
  }
};

struct Call {
  /// The file's name, without folders.
  llvm::StringRef File;
  /// Lines from the start of the function or, without a file, bytes.
  uint64_t Offset = 0;
  uint32_t Column = 0;
  CallTotals Allocated;
};

/// Takes the calls from one function to another, in source order, and returns
/// the indices of those that are the same call in \p Base and \p New.
std::vector<std::pair<size_t, size_t>> alignCalls(llvm::ArrayRef<Call> Base,
                                                  llvm::ArrayRef<Call> New);

} // namespace heapprof::compare

#endif // HEAPPROF_TOOLS_PROFDATA_HEAP_COMPARE_ALIGNMENT_H
