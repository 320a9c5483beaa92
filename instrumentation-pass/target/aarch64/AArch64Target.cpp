//===- AArch64Target.cpp - Counters, tables and the hint word -------------===//

#include "instrumentation-pass/target/aarch64/AArch64Target.h"
#include "format/AArch64.h"
#include "format/Hints.h"
#include "format/Shadow.h"
#include "instrumentation-pass/target/aarch64/Routines.h"
#include "llvm/IR/InlineAsm.h"

using namespace llvm;

namespace heapprof {

using namespace aarch64;

const Target &aarch64Target() {
  static const AArch64Target Instance;
  return Instance;
}

StringRef AArch64Target::whyUncountable(const Function &F) const {
  for (const StringRef Kind : {"enabled", "compatible", "body"})
    if (F.hasFnAttribute(("aarch64_pstate_sm_" + Kind).str()))
      return "it may run in streaming mode";
  return {};
}

Instruction *AArch64Target::findUpdatePosition(Instruction *Last,
                                               ArrayRef<Value *>,
                                               Instruction *Barrier) const {
  return Last == Barrier ? Barrier : Last->getNextNode();
}

void AArch64Target::emitCounterUpdate(Instruction *Before, Value *Address,
                                      Value *Count, uint64_t Bound,
                                      bool Atomic) const {
  IRBuilder<> Builder(Before);
  if (Atomic)
    emitRoutineCall(Builder, HEAPPROF_COUNT_ATOMIC_FUNCTION, {Address, Count});
  else if (isa<ConstantInt>(Count) && Bound != 0 &&
           Bound <= shadow::MaxCalledCount)
    emitRoutineCall(Builder, HEAPPROF_COUNT_FUNCTION + Twine(Bound), Address);
  else
    emitRoutineCall(Builder, HEAPPROF_COUNT_ANY_FUNCTION, {Address, Count});
}

Value *AArch64Target::emitTableLoad(IRBuilderBase &Builder, detail::Plane Which,
                                    Value *Region) const {
  return emitRoutineCall(
      Builder, HEAPPROF_LOOKUP_FUNCTION + Twine(static_cast<int>(Which)),
      Region);
}

/// The word's offset is the same in all threads, so its load can be shared. The
/// thread pointer is read by assembly, since LLVM takes it for a constant.
Value *AArch64Target::emitHintWordAddress(IRBuilderBase &Builder) const {
  CallInst *Offset = Builder.CreateCall(InlineAsm::get(
      FunctionType::get(Builder.getInt64Ty(), /*isVarArg=*/false),
      "adrp $0, :gottprel:" HEAPPROF_HINT_STATE "\n"
      "ldr $0, [$0, :gottprel_lo12:" HEAPPROF_HINT_STATE "]",
      "=r", /*hasSideEffects=*/false));
  Offset->setDoesNotAccessMemory();
  Offset->setDoesNotThrow();
  return Builder.CreatePtrAdd(
      emitAssembly(Builder, Builder.getPtrTy(), "mrs $0, tpidr_el0", "=r"),
      Offset);
}

} // namespace heapprof
