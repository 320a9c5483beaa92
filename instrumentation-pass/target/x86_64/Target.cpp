//===- Target.cpp - The triple and the segment registers ------------------===//

#include "instrumentation-pass/target/Target.h"
#include "format/Hints.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/Module.h"
#include "llvm/TargetParser/Triple.h"

using namespace llvm;

namespace heapprof {

// LLVM reaches memory through a segment register by these address spaces.
constexpr unsigned GSAddressSpace = 256;
constexpr unsigned FSAddressSpace = 257;

bool target::checkModule(Module &M, StringRef Flag) {
  // NOLINTNEXTLINE(*-unnecessary-copy-*): it is a string before LLVM 21.
  const Triple Target(M.getTargetTriple());
  if (Target.getArch() == Triple::x86_64 && Target.isOSLinux() &&
      !Target.isX32())
    return true;
  if (!Target.isNVPTX() && !Target.isAMDGPU() && !Target.isSPIR() &&
      !Target.isSPIRV())
    M.getContext().emitError(Flag + " supports only x86-64 Linux, not '" +
                             Target.str() + "'");
  return false;
}

Value *target::emitStripeAddress(IRBuilderBase &Builder, Value *Offset) {
  return Builder.CreateIntToPtr(Offset, Builder.getPtrTy(GSAddressSpace));
}

Value *target::emitHintWordAddress(IRBuilderBase &Builder) {
  CallInst *Offset = Builder.CreateCall(InlineAsm::get(
      FunctionType::get(Builder.getInt64Ty(), /*isVarArg=*/false),
      "movq " HEAPPROF_HINT_STATE "@GOTTPOFF(%rip), $0", "=r",
      /*hasSideEffects=*/false));
  Offset->setDoesNotAccessMemory();
  Offset->setDoesNotThrow();
  return Builder.CreateIntToPtr(Offset, Builder.getPtrTy(FSAddressSpace));
}

} // namespace heapprof
