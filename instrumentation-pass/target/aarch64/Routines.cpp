//===- Routines.cpp - Calls of the runtime's routines ---------------------===//

#include "instrumentation-pass/target/aarch64/Routines.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/IR/InlineAsm.h"

using namespace llvm;

namespace heapprof {

std::string aarch64::callOf(const Twine &Name) {
  // Being hidden, the routine cannot be left for the loader to find.
  return (".hidden " + Name + "\nbl " + Name).str();
}

CallInst *aarch64::emitAssembly(IRBuilderBase &Builder, Type *Result,
                                const Twine &Text, const Twine &Constraints,
                                ArrayRef<Value *> Operands) {
  auto *Signature = FunctionType::get(
      Result, map_to_vector(Operands, [](Value *V) { return V->getType(); }),
      /*isVarArg=*/false);
  CallInst *Call = Builder.CreateCall(InlineAsm::get(Signature, Text.str(),
                                                     Constraints.str(),
                                                     /*hasSideEffects=*/true),
                                      Operands);
  Call->setDoesNotThrow();
  return Call;
}

CallInst *aarch64::emitRoutineCall(IRBuilderBase &Builder, const Twine &Name,
                                   ArrayRef<Value *> Arguments) {
  Type *Result = Builder.getInt64Ty();
  StringRef Registers = "={x15},{x15},~{x14}";
  if (Arguments.size() == 2) {
    Result = StructType::get(Result, Result);
    Registers = "={x15},={x14},{x15},{x14}";
  }
  return emitAssembly(Builder, Result, callOf(Name),
                      Registers + ",~{x16},~{x17},~{lr},~{cc}", Arguments);
}

} // namespace heapprof
