//===- Target.cpp - Chooses a module's target -----------------------------===//

#include "instrumentation-pass/target/Target.h"
#include "llvm/IR/Module.h"
#include "llvm/TargetParser/Triple.h"

using namespace llvm;

namespace heapprof {

static const Target *findTarget(const Triple &System) {
  if (!System.isOSLinux() || System.isX32() ||
      System.getEnvironment() == Triple::GNUILP32)
    return nullptr;
  switch (System.getArch()) {
  case Triple::x86_64:
    return &x86Target();
  case Triple::aarch64:
    return &aarch64Target();
  default:
    return nullptr;
  }
}

bool Target::check(Module &M, StringRef Flag) {
  // NOLINTNEXTLINE(*-unnecessary-copy-*): it is a string before LLVM 21.
  const Triple System(M.getTargetTriple());
  if (findTarget(System))
    return true;
  if (!System.isNVPTX() && !System.isAMDGPU() && !System.isSPIR() &&
      !System.isSPIRV())
    M.getContext().emitError(Flag +
                             " supports only x86-64 and AArch64 Linux, not '" +
                             System.str() + "'");
  return false;
}

const Target &Target::of(const Module &M) {
  const Target *Found = findTarget(Triple(M.getTargetTriple()));
  if (!Found)
    report_fatal_error("heapprof does not support the module's triple");
  return *Found;
}

bool isForLibrary(const Module &M) {
  return M.getPICLevel() != PICLevel::NotPIC &&
         M.getPIELevel() == PIELevel::Default;
}

} // namespace heapprof
