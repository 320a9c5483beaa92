//===- KnownCode.h - Functions that are known by name -----------*- C++ -*-===//

#ifndef HEAPPROF_PROFILE_MODEL_KNOWNCODE_H
#define HEAPPROF_PROFILE_MODEL_KNOWNCODE_H

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringRef.h"
#include <array>

namespace heapprof {

inline bool isMallocFamily(llvm::StringRef Name) {
  return llvm::is_contained({"malloc", "calloc", "realloc", "reallocarray",
                             "memalign", "aligned_alloc", "posix_memalign",
                             "valloc", "pvalloc"},
                            Name);
}

/// Drops the prefixes of glibc's aliases and of the linker's `--wrap`.
inline llvm::StringRef dropAliasPrefixes(llvm::StringRef Name) {
  for (llvm::StringRef Prefix : {"__GI_", "__libc_", "__wrap_", "__"})
    Name.consume_front(Prefix);
  return Name;
}

/// Whether \p Name is a global `operator new`, or one of the `malloc` family
/// under any alias. Bare line tables give the unmangled name of an inlined one.
inline bool isAllocationFunction(llvm::StringRef Name) {
  return Name.starts_with("_Znw") || Name.starts_with("_Zna") ||
         Name.starts_with("operator new") ||
         isMallocFamily(dropAliasPrefixes(Name));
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
