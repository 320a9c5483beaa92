//===- KnownCode.h - Functions that are known by name -----------*- C++ -*-===//

#ifndef HEAPPROF_PROFILE_MODEL_KNOWNCODE_H
#define HEAPPROF_PROFILE_MODEL_KNOWNCODE_H

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringRef.h"

namespace heapprof {

inline bool isMallocFamily(llvm::StringRef Name) {
  return llvm::is_contained({"malloc", "calloc", "realloc", "reallocarray",
                             "memalign", "aligned_alloc", "posix_memalign",
                             "valloc", "pvalloc"},
                            Name);
}

/// Whether \p Module is the file name of the C or the C++ library, or of a part
/// of either.
inline bool isSystemLibrary(llvm::StringRef Module) {
  return llvm::any_of(
      std::array{"libc.so", "libm.so", "libpthread.so", "libdl.so", "ld-linux",
                 "libgcc_s.so", "libstdc++.so", "libc++.so", "libc++abi.so"},
      [&](llvm::StringRef Prefix) { return Module.starts_with(Prefix); });
}

} // namespace heapprof

#endif // HEAPPROF_PROFILE_MODEL_KNOWNCODE_H
