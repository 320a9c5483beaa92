//===- Regions.cpp - Code that one test for a burst can serve -------------===//

#include "instrumentation-pass/sampled/Regions.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/BlockFrequencyInfo.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/SSAUpdater.h"

using namespace llvm;

namespace heapprof {

/// A region must be expected to pass this many updates to be worth its code.
constexpr double MinUpdatesPerEntry = 1.25;
/// Keeps compile time linear.
constexpr size_t MaxBlocks = 64;

using InstructionSet = SmallPtrSetImpl<const Instruction *>;

static bool canCopy(const Instruction &I, const InstructionSet &Pinned) {
  if (I.isTerminator())
    return isa<BranchInst, SwitchInst, ReturnInst, UnreachableInst>(I);
  // Assembly may define a label.
  if (const auto *Call = dyn_cast<CallBase>(&I))
    return isa<IntrinsicInst>(Call) && !Call->cannotDuplicate() &&
           !Call->isConvergent() && !Call->getType()->isTokenTy();
  return !isa<AllocaInst>(I) && !I.isEHPad() && !Pinned.contains(&I);
}

/// Gives each run of copyable instructions that has an update a block to
/// itself.
static void isolateRuns(BasicBlock &Block, const InstructionSet &Updates,
                        const InstructionSet &Pinned) {
  SmallSetVector<Instruction *, 4> Cuts;
  Instruction *First = &Block.front();
  bool HasUpdate = false;
  for (Instruction &I : Block) {
    HasUpdate |= Updates.contains(&I);
    const bool EndsRun = !canCopy(I, Pinned);
    if (HasUpdate && First != &Block.front())
      Cuts.insert(First);
    if (HasUpdate && EndsRun)
      Cuts.insert(&I);
    if (EndsRun) {
      First = I.getNextNode();
      HasUpdate = false;
    }
  }
  // From the end, so that each instruction moves only once.
  for (Instruction *Cut : reverse(Cuts))
    Block.splitBasicBlock(Cut);
}

namespace {
class RegionFinder {
public:
  RegionFinder(Function &F, ArrayRef<Instruction *> Updates,
               const InstructionSet &Pinned,
               const BlockFrequencyInfo &Frequencies)
      : Frequencies(Frequencies) {
    for (const Instruction *U : Updates)
      ++NumUpdates[U->getParent()];
    for (const BasicBlock &Block : F)
      if (all_of(Block, [&](auto &I) { return canCopy(I, Pinned); }))
        Free.insert(&Block);
  }

  /// Returns the region that begins at \p Entry, if that is worth having.
  std::optional<Region> claim(BasicBlock *Entry);

private:
  Region grow(BasicBlock *Entry) const;
  void trim(Region &Blocks) const;
  double frequencyOf(const BasicBlock *Block) const {
    return static_cast<double>(Frequencies.getBlockFreq(Block).getFrequency());
  }

  const BlockFrequencyInfo &Frequencies;
  DenseMap<const BasicBlock *, unsigned> NumUpdates;
  /// The blocks that can be copied, and are in no region yet.
  SmallPtrSet<const BasicBlock *, 32> Free;
};
} // namespace

/// A block joins once all the edges into it come from the region, which those
/// of a cycle never do.
Region RegionFinder::grow(BasicBlock *Entry) const {
  Region Blocks = {Entry};
  SmallDenseMap<const BasicBlock *, unsigned, 16> EdgesSeen;
  for (size_t Next = 0; Next < Blocks.size(); ++Next)
    for (BasicBlock *To : successors(Blocks[Next]))
      if (To != Entry && Free.contains(To) && Blocks.size() < MaxBlocks &&
          To->hasNPredecessors(++EdgesSeen[To]))
        Blocks.push_back(To);
  return Blocks;
}

/// Drops the blocks that lead to no update.
void RegionFinder::trim(Region &Blocks) const {
  SmallPtrSet<const BasicBlock *, 16> Kept;
  for (const BasicBlock *Block : reverse(Blocks))
    if (NumUpdates.contains(Block) ||
        any_of(successors(Block), [&](auto *To) { return Kept.contains(To); }))
      Kept.insert(Block);
  erase_if(Blocks, [&](BasicBlock *Block) { return !Kept.contains(Block); });
}

std::optional<Region> RegionFinder::claim(BasicBlock *Entry) {
  if (!Free.contains(Entry))
    return std::nullopt;
  Region Blocks = grow(Entry);
  trim(Blocks);
  double Passed = 0;
  for (const BasicBlock *Block : Blocks)
    Passed += NumUpdates.lookup(Block) * frequencyOf(Block);
  if (Passed <= MinUpdatesPerEntry * frequencyOf(Entry))
    return std::nullopt;
  for (const BasicBlock *Block : Blocks)
    Free.erase(Block);
  return Blocks;
}

std::vector<Region> findRegions(Function &F, ArrayRef<Instruction *> Updates,
                                const InstructionSet &Pinned,
                                FunctionAnalysisManager &FAM) {
  const SmallPtrSet<const Instruction *, 32> IsUpdate(Updates.begin(),
                                                      Updates.end());
  for (BasicBlock *Block : to_vector(make_pointer_range(F)))
    isolateRuns(*Block, IsUpdate, Pinned);
  FAM.invalidate(F, PreservedAnalyses::none());

  RegionFinder Finder(F, Updates, Pinned,
                      FAM.getResult<BlockFrequencyAnalysis>(F));
  std::vector<Region> Regions;
  for (BasicBlock *Block : ReversePostOrderTraversal<Function *>(&F))
    if (std::optional<Region> Found = Finder.claim(Block))
      Regions.push_back(std::move(*Found));
  return Regions;
}

using BlockSet = SmallPtrSet<const BasicBlock *, 8>;

/// Tells the phis after a region of the edges that come from its copy.
static void addExits(const Region &Blocks, const BlockSet &Within,
                     ValueToValueMapTy &Copies) {
  const auto CopyOf = [&](Value *V) {
    Value *Copy = Copies.lookup(V);
    return Copy ? Copy : V;
  };
  for (BasicBlock *Block : Blocks)
    for (BasicBlock *To : successors(Block))
      if (!Within.contains(To))
        for (PHINode &Phi : To->phis())
          Phi.addIncoming(CopyOf(Phi.getIncomingValueForBlock(Block)),
                          cast<BasicBlock>(Copies[Block]));
}

/// Has the code after a region take each value from whichever copy has run.
static void mergeResults(const Region &Blocks, const BlockSet &Within,
                         ValueToValueMapTy &Copies) {
  const auto IsOutside = [&](const Use &U) {
    const auto *Phi = dyn_cast<PHINode>(U.getUser());
    return !Within.contains(Phi ? Phi->getIncomingBlock(U)
                                : cast<Instruction>(U.getUser())->getParent());
  };
  SSAUpdater Merged;
  for (BasicBlock *Block : Blocks)
    for (Instruction &I : *Block) {
      SmallVector<Use *> Uses;
      for (Use &U : I.uses())
        if (IsOutside(U))
          Uses.push_back(&U);
      if (Uses.empty())
        continue;
      Merged.Initialize(I.getType(), I.getName());
      Merged.AddAvailableValue(Block, &I);
      Merged.AddAvailableValue(cast<BasicBlock>(Copies[Block]), Copies[&I]);
      for (Use *U : Uses)
        Merged.RewriteUse(*U);
      Merged.UpdateDebugValues(&I);
    }
}

BranchInst *duplicateRegion(Region Blocks, ValueToValueMapTy &Copies) {
  BasicBlock *Head = Blocks.front();
  Blocks.front() = Head->splitBasicBlock(Head->getFirstNonPHIIt());

  Region Copied;
  for (BasicBlock *Block : Blocks) {
    Copied.push_back(
        CloneBasicBlock(Block, Copies, ".burst", Head->getParent()));
    Copies[Block] = Copied.back();
  }
  remapInstructionsInBlocks(Copied, Copies);

  Instruction *Jump = Head->getTerminator();
  BranchInst *Choice = BranchInst::Create(
      Copied.front(), Blocks.front(), ConstantInt::getFalse(Head->getContext()),
      Jump->getIterator());
  Choice->setDebugLoc(Jump->getDebugLoc());
  Jump->eraseFromParent();
  const BlockSet Within(Blocks.begin(), Blocks.end());
  addExits(Blocks, Within, Copies);
  mergeResults(Blocks, Within, Copies);
  return Choice;
}

} // namespace heapprof
