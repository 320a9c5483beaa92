//===- Lookups.cpp - Shares the lookups of cells --------------------------===//

#include "instrumentation-pass/detail/Lookups.h"
#include "instrumentation-pass/analysis/Barriers.h"
#include "instrumentation-pass/detail/Groups.h"
#include "instrumentation-pass/target/Target.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/BlockFrequencyInfo.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/IR/Dominators.h"

using namespace llvm;

namespace heapprof {

/// How many earlier lookups of a base are tried, the latest first.
constexpr size_t MaxCandidates = 16;

Value *emitLookup(IRBuilderBase &Builder, detail::Plane Which, Value *Base) {
  Value *Bits = Builder.CreatePtrToInt(Base, Builder.getInt64Ty());
  return Target::of(Builder).emitTableLoad(
      Builder, Which, Builder.CreateAShr(Bits, detail::RegionShift));
}

Lookups::Lookups(Function &F, const Barriers &Barriers,
                 FunctionAnalysisManager &FAM)
    : Dominators(FAM.getResult<DominatorTreeAnalysis>(F)),
      Loops(FAM.getResult<LoopAnalysis>(F)),
      SE(FAM.getResult<ScalarEvolutionAnalysis>(F)),
      Frequencies(FAM.getResult<BlockFrequencyAnalysis>(F)) {
  const auto WithBarrier = Barriers.loopsWithAny(F, Loops);

  unsigned NumEpochs = 0;
  DenseMap<const BasicBlock *, unsigned> AtExit;
  for (const BasicBlock *Block : ReversePostOrderTraversal(&F)) {
    const Loop *L = Loops.getLoopFor(Block);
    const bool BackEdgesAgree =
        Loops.isLoopHeader(Block) && !WithBarrier.contains(L);
    SmallVector<unsigned> Incoming;
    for (const BasicBlock *From : predecessors(Block))
      if (!BackEdgesAgree || !L->contains(From))
        Incoming.push_back(AtExit.lookup(From));

    unsigned Epoch =
        !Incoming.empty() && Incoming.front() != 0 && all_equal(Incoming)
            ? Incoming.front()
            : ++NumEpochs;
    for (const Instruction &I : *Block) {
      Epochs[&I] = Epoch;
      if (Barriers.contains(I))
        Epoch = ++NumEpochs;
    }
    AtExit[Block] = Epoch;
  }
}

/// The pointer that \p Base is an offset from, if that is sure to be near
/// enough to share its entry, as it is with an index of 32 bits. Being in
/// bounds would not do: in a program that breaks that promise, the update would
/// go wild.
Value *Lookups::anchorOf(Value *Base) const {
  const SCEV *Place = SE.getSCEV(Base);
  const auto *Anchor = dyn_cast<SCEVUnknown>(SE.getPointerBase(Place));
  if (!Anchor)
    return Base;
  const ConstantRange Offsets = SE.getSignedRange(SE.removePointerBase(Place));
  constexpr int64_t Limit = detail::MaxDisplacement - MaxOffset;
  return Offsets.getSignedMin().sge(-Limit) && Offsets.getSignedMax().sle(Limit)
             ? Anchor->getValue()
             : Base;
}

/// Any value can be looked up, so this may leave a branch that guards the use.
Instruction *Lookups::hoist(const Value *Base, Instruction *Position) const {
  Instruction *Best = Position;
  for (const Loop *L = Loops.getLoopFor(Position->getParent());
       L && L->isLoopInvariant(Base) && L->getLoopPredecessor();
       L = L->getParentLoop()) {
    Instruction *Entry = L->getLoopPredecessor()->getTerminator();
    if (epochOf(*Entry) != epochOf(*Position))
      break;
    if (Frequencies.getBlockFreq(Entry->getParent()) <
        Frequencies.getBlockFreq(Best->getParent()))
      Best = Entry;
  }
  return Best;
}

Value *Lookups::entryFor(Value *Base, detail::Plane Which,
                         Instruction *Position) {
  Base = anchorOf(Base);
  auto &Candidates = Made[{Base, Which, epochOf(*Position)}];
  for (Value *Entry : reverse(ArrayRef(Candidates).take_back(MaxCandidates)))
    if (Dominators.dominates(Entry, Position))
      return Entry;

  Instruction *Place = hoist(Base, Position);
  IRBuilder<> Builder(Place);
  return Candidates.emplace_back(emitLookup(
      Builder, Which, Place == Position ? Base : Builder.CreateFreeze(Base)));
}

} // namespace heapprof
