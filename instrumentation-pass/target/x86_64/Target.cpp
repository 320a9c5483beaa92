//===- Target.cpp - The triple and the segment registers ------------------===//

#include "instrumentation-pass/target/Target.h"
#include "format/Hints.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/Module.h"
#include "llvm/TargetParser/Triple.h"

using namespace llvm;

namespace heapprof {

// LLVM reaches memory through the FS segment register by this address space.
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

/// As assembly it has one encoding, by which runtime/arch/x86_64/Updates.h
/// finds it.
Value *target::emitTableLoad(IRBuilderBase &Builder, detail::Plane Which,
                             Value *Region) {
  Type *Word = Builder.getInt64Ty();
  CallInst *Entry = Builder.CreateCall(
      InlineAsm::get(
          FunctionType::get(Word, Word, /*isVarArg=*/false),
          "movq %gs:" +
              std::to_string(detail::Tables<X86AddressBits>::offsetOf(Which)) +
              "(,$1,8), $0",
          "=r,r", /*hasSideEffects=*/true),
      Region, "heapprof.entry");
  Entry->setDoesNotThrow();
  return Entry;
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
