//===- X86Target.cpp - The segment registers ------------------------------===//

#include "instrumentation-pass/target/x86_64/X86Target.h"
#include "format/Hints.h"
#include "llvm/IR/InlineAsm.h"

using namespace llvm;

namespace heapprof {

// LLVM reaches memory through the FS segment register by this address space.
constexpr unsigned FSAddressSpace = 257;

const Target &x86Target() {
  static const X86Target Instance;
  return Instance;
}

/// As assembly it has one encoding, by which runtime/arch/x86_64/Updates.h
/// finds it.
Value *X86Target::emitTableLoad(IRBuilderBase &Builder, detail::Plane Which,
                                Value *Region) const {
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

Value *X86Target::emitHintWordAddress(IRBuilderBase &Builder) const {
  CallInst *Offset = Builder.CreateCall(InlineAsm::get(
      FunctionType::get(Builder.getInt64Ty(), /*isVarArg=*/false),
      "movq " HEAPPROF_HINT_STATE "@GOTTPOFF(%rip), $0", "=r",
      /*hasSideEffects=*/false));
  Offset->setDoesNotAccessMemory();
  Offset->setDoesNotThrow();
  return Builder.CreateIntToPtr(Offset, Builder.getPtrTy(FSAddressSpace));
}

} // namespace heapprof
