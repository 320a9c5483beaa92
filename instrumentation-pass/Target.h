//===- Target.h - Where the passes work -------------------------*- C++ -*-===//

#ifndef HEAPPROF_INSTRUMENTATION_PASS_TARGET_H
#define HEAPPROF_INSTRUMENTATION_PASS_TARGET_H

#include "llvm/ADT/StringRef.h"
#include "llvm/IR/Module.h"

namespace heapprof {

/// Whether \p M is for x86-64 Linux. Device code is left alone, and any other
/// target is an error that names \p Flag.
inline bool checkTarget(llvm::Module &M, llvm::StringRef Flag) {
  const llvm::Triple &Target = M.getTargetTriple();
  if (Target.getArch() == llvm::Triple::x86_64 && Target.isOSLinux() &&
      !Target.isX32())
    return true;
  if (!Target.isGPU())
    M.getContext().emitError(Flag + " supports only x86-64 Linux, not '" +
                             Target.str() + "'");
  return false;
}

} // namespace heapprof

#endif // HEAPPROF_INSTRUMENTATION_PASS_TARGET_H
