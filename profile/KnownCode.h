//===- KnownCode.h - Functions that are known by name -----------*- C++ -*-===//

#ifndef HEAPPROF_PROFILE_KNOWNCODE_H
#define HEAPPROF_PROFILE_KNOWNCODE_H

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringRef.h"

namespace heapprof {

inline bool isMallocFamily(llvm::StringRef Name) {
  return llvm::is_contained({"malloc", "calloc", "realloc", "reallocarray",
                             "memalign", "aligned_alloc", "posix_memalign",
                             "valloc", "pvalloc"},
                            Name);
}

} // namespace heapprof

#endif // HEAPPROF_PROFILE_KNOWNCODE_H
