//===- HintWord.cpp - Code that reads and sets the hint -------------------===//

#include "instrumentation-pass/hints/HintWord.h"
#include "instrumentation-pass/target/Target.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

#include <iterator>

using namespace llvm;

namespace heapprof::hints {

Value *HintWord::address(IRBuilder<> &B) {
  if (Define && !M.getNamedGlobal(HEAPPROF_HINT_STATE)) {
    auto *Word = new GlobalVariable(
        M, B.getInt32Ty(), /*isConstant=*/false, GlobalValue::WeakAnyLinkage,
        B.getInt32(0), HEAPPROF_HINT_STATE, /*InsertBefore=*/nullptr,
        GlobalValue::InitialExecTLSModel);
    appendToUsed(M, Word);
  }
  return Target::of(B).emitHintWordAddress(B);
}

// These are volatile because LLVM believes that malloc reads no variable. Nor
// are they the program's own accesses, should it be profiled as well.

Value *HintWord::load(IRBuilder<> &B) {
  LoadInst *Load =
      B.CreateLoad(B.getInt32Ty(), address(B), /*isVolatile=*/true, "hint");
  Load->setNoSanitizeMetadata();
  return Load;
}

void HintWord::store(IRBuilder<> &B, Value *Word) {
  B.CreateStore(Word, address(B), /*isVolatile=*/true)->setNoSanitizeMetadata();
}

Value *HintWord::apply(IRBuilder<> &B, const Transition &Next, Value *Current) {
  constexpr long MaxSelects = 2;
  Value *Result = B.getInt32(Next.front());
  if (Next.size() == 1)
    return Result;

  Value *Index = B.CreateLShr(Current, StateIndexShift);
  if (std::ssize(Next) - count(Next, Next.front()) <= MaxSelects) {
    for (const auto [From, To] : enumerate(Next))
      if (To != Next.front())
        Result = B.CreateSelect(B.CreateICmpEQ(Index, B.getInt32(From)),
                                B.getInt32(To), Result);
    return Result;
  }

  // One more entry stands for all indices past the end.
  SmallVector<State> Entries(Next.begin(), Next.end());
  Entries.push_back(Next.front());
  Constant *Data = ConstantDataArray::get(M.getContext(), Entries);
  auto *Table = new GlobalVariable(M, Data->getType(), /*isConstant=*/true,
                                   GlobalValue::PrivateLinkage, Data,
                                   "heapprof.transition");
  Table->setUnnamedAddr(GlobalValue::UnnamedAddr::Global);
  Index =
      B.CreateBinaryIntrinsic(Intrinsic::umin, Index, B.getInt32(Next.size()));
  return B.CreateLoad(B.getInt32Ty(),
                      B.CreateInBoundsGEP(B.getInt32Ty(), Table, Index));
}

} // namespace heapprof::hints
