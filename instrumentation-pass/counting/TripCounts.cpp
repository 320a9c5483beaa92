//===- TripCounts.cpp - Counts that follow from a loop's length -----------===//

#include "instrumentation-pass/counting/TripCounts.h"
#include "compat/LLVMVersions.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/Transforms/Utils/ScalarEvolutionExpander.h"

using namespace llvm;

namespace heapprof {

/// Gives the bookkeeping after \p L the final value of \p Count, and returns
/// the instructions that it took.
static SmallVector<Instruction *, 32> replaceFinalValue(Instruction &Count,
                                                        const Loop &L,
                                                        const Bookkeeping &Code,
                                                        ScalarEvolution &SE) {
  SmallVector<Use *> LaterUses;
  for (Use &U : Count.uses())
    if (auto *User = cast<Instruction>(U.getUser());
        !L.contains(User) && Code.contains(User))
      LaterUses.push_back(&U);
  if (LaterUses.empty() || !Count.getType()->isIntegerTy())
    return {};

  const SCEV *Final = SE.getSCEVAtScope(&Count, L.getParentLoop());
  Instruction *BeforeLoop = L.getLoopPredecessor()->getTerminator();
  auto Expander = compat::makeExpander<SCEVExpander>(SE, "heapprof.trips");
  if (!SE.isLoopInvariant(Final, &L) ||
      !Expander.isSafeToExpandAt(Final, BeforeLoop))
    return {};

  Value *Computed = Expander.expandCodeFor(Final, Count.getType(), BeforeLoop);
  for (Use *U : LaterUses) {
    U->set(Computed);
    SE.forgetValue(U->getUser());
  }
  return Expander.getAllInsertedInstructions();
}

void useTripCounts(Bookkeeping &Code, const LoopInfo &Loops,
                   ScalarEvolution &SE) {
  // Inner loops come first: their totals are the steps of the outer ones.
  const auto OutermostFirst = Loops.getLoopsInPreorder();
  for (const Loop *L : reverse(OutermostFirst)) {
    const BasicBlock *Predecessor = L->getLoopPredecessor();
    if (!Predecessor || !isa<BranchInst>(Predecessor->getTerminator()) ||
        !L->getExitingBlock())
      continue;
    for (BasicBlock *Block : L->blocks())
      for (Instruction &I : *Block)
        if (Code.contains(&I))
          Code.set_union(replaceFinalValue(I, *L, Code, SE));
  }
}

} // namespace heapprof
