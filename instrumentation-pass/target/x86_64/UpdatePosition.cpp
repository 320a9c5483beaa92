//===- UpdatePosition.cpp - Where in a block an update goes ---------------===//
//
// An update belongs after its last access. But it is ordered with all memory
// operations and clobbers the flags, so there it may come between instructions
// that x86 would otherwise fold into one:
//
//     load, add, store         addl $1, (%rdi)
//     load, compare, branch    cmpl $1, (%rdi); je
//
// It then moves past the store, or before the load.
//
//===----------------------------------------------------------------------===//

#include "instrumentation-pass/target/x86_64/X86Target.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;

namespace heapprof {

/// How many instructions a folded sequence is expected to span at most.
constexpr unsigned Window = 8;

/// The store or branch that ends the sequence which \p I starts, if any.
static Instruction *endOfFoldableSequence(Instruction &I) {
  auto *Load = dyn_cast<LoadInst>(&I);
  if (!Load)
    return nullptr;
  for (Instruction *Step = Load; Step->hasOneUse();) {
    Step = Step->user_back();
    if (Step->getParent() != Load->getParent())
      return nullptr;
    if (auto *Store = dyn_cast<StoreInst>(Step))
      return Store->getPointerOperand() == Load->getPointerOperand() ? Store
                                                                     : nullptr;
    if (isa<BranchInst>(Step))
      return Step;
    if (!isa<BinaryOperator, CastInst, CmpInst>(Step))
      return nullptr;
  }
  return nullptr;
}

/// The load of a sequence that an update before \p Position would break.
static Instruction *findBrokenSequence(Instruction *Position) {
  Instruction *I = Position->getPrevNode();
  for (unsigned N = 0; I && N < Window && !I->mayHaveSideEffects();
       ++N, I = I->getPrevNode())
    if (const Instruction *End = endOfFoldableSequence(*I);
        End && !End->comesBefore(Position))
      return I;
  return nullptr;
}

static bool isComputedBefore(const Value *V, const Instruction *Position) {
  const auto *I = dyn_cast<Instruction>(V);
  return !I || I->getParent() != Position->getParent() ||
         I->comesBefore(Position);
}

Instruction *X86Target::findUpdatePosition(Instruction *Last,
                                           ArrayRef<Value *> Operands,
                                           Instruction *Barrier) const {
  if (Last == Barrier)
    return Barrier;

  Instruction *Position = Last->getNextNode();
  Instruction *Load = findBrokenSequence(Position);
  if (!Load)
    return Position;

  if (Instruction *End = endOfFoldableSequence(*Load); isa<StoreInst>(End))
    return !Barrier || End->comesBefore(Barrier) ? End->getNextNode()
                                                 : Position;
  const bool Available = all_of(
      Operands, [&](const Value *V) { return isComputedBefore(V, Load); });
  return Available ? Load : Position;
}

} // namespace heapprof
