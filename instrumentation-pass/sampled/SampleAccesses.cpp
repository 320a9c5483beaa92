//===- SampleAccesses.cpp - Instruments for sampled mode ------------------===//
//
// An update only happens in a burst, but testing for one costs nearly as much
// as an exact update. So code with several updates is copied, and one test
// chooses between the two (Arnold and Ryder, PLDI 2001):
//
//     a = p->x;                        if (inBurst()) {
//     if (inBurst()) update(p);          a = p->x, update(p);
//     b = a->y;                 ==>      b = a->y, update(a);
//     if (inBurst()) update(a);        } else {
//                                        a = p->x;
//                                        b = a->y;
//                                      }
//
//===----------------------------------------------------------------------===//

#include "instrumentation-pass/sampled/SampleAccesses.h"
#include "format/Sampling.h"
#include "instrumentation-pass/counting/UpdateRewriter.h"
#include "instrumentation-pass/sampled/Regions.h"
#include "instrumentation-pass/target/Target.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/MDBuilder.h"

#include <functional>

using namespace llvm;

namespace heapprof {

using target::BurstTest;

namespace {
/// An update that is yet to be emitted. As its operands change with the
/// copying, instructions hold them, at its position.
struct Update {
  FreezeInst *Address;
  FreezeInst *Count;
  uint64_t Bound;
  BurstTest Test = BurstTest::Look;

  bool isBulk() const { return Bound > sampling::MaxSmallCount; }
  void erase() const {
    Address->eraseFromParent();
    Count->eraseFromParent();
  }
  void emit() const {
    if (isBulk())
      target::emitBulkUpdate(Count, Address->getOperand(0),
                             Count->getOperand(0));
    else
      target::emitSampledUpdate(Count, Address->getOperand(0),
                                Count->getOperand(0), Test);
    erase();
  }
};
} // namespace

/// Any choice of ticks is unbiased, but bursts only come and go if each call
/// and each iteration that updates also ticks. So the updates that just look at
/// the countdown are those that a tick of the same iteration always precedes.
static void chooseTicks(Function &F, MutableArrayRef<Update> Updates) {
  DenseMap<const BasicBlock *, Update *> FirstIn;
  for (Update &U : make_filter_range(Updates, std::not_fn(&Update::isBulk)))
    if (Update *&First = FirstIn[U.Count->getParent()];
        !First || U.Count->comesBefore(First->Count))
      First = &U;

  const DominatorTree Dominators(F);
  const LoopInfo Loops(Dominators);
  const auto FollowsTick = [&](const BasicBlock *Block) {
    constexpr unsigned MaxSteps = 32;
    const DomTreeNode *Node = Dominators.getNode(Block);
    for (unsigned Step = 0; Node && Step < MaxSteps; ++Step) {
      // Any block that a computed goto reaches may be in a cycle.
      if (Loops.isLoopHeader(Node->getBlock()) ||
          Node->getBlock()->hasAddressTaken())
        return false;
      Node = Node->getIDom();
      if (Node && FirstIn.contains(Node->getBlock()))
        return true;
    }
    return false;
  };
  for (const auto &[Block, First] : FirstIn)
    if (!FollowsTick(Block))
      First->Test = BurstTest::Tick;
}

/// Moves \p Updates, which are those in \p Blocks, to a copy for bursts.
static void moveToCopy(const Region &Blocks, ArrayRef<Update *> Updates) {
  ValueToValueMapTy Copies;
  BranchInst *Choice = duplicateRegion(Blocks, Copies);
  const bool Ticks = any_of(
      Updates, [](const Update *U) { return U->Test == BurstTest::Tick; });
  Choice->setCondition(
      target::emitBurstTest(Choice, Ticks ? BurstTest::Tick : BurstTest::Look));
  Choice->setMetadata(
      LLVMContext::MD_prof,
      MDBuilder(Choice->getContext()).createUnlikelyBranchWeights());
  for (Update *U : Updates) {
    const Update Original = std::exchange(
        *U, {cast<FreezeInst>(Copies[U->Address]),
             cast<FreezeInst>(Copies[U->Count]), U->Bound, BurstTest::None});
    Original.erase();
  }
}

static void shareTests(Function &F, MutableArrayRef<Update> Updates,
                       FunctionAnalysisManager &FAM) {
  SmallVector<Update *> Movable;
  SmallVector<Instruction *> Positions;
  // These have nothing to do with bursts.
  SmallPtrSet<const Instruction *, 4> Bulk;
  for (Update &U : Updates)
    if (!U.isBulk()) {
      Movable.push_back(&U);
      Positions.push_back(U.Count);
    } else {
      Bulk.insert({U.Address, U.Count});
    }

  const std::vector<Region> Regions = findRegions(F, Positions, Bulk, FAM);
  DenseMap<const BasicBlock *, SmallVector<Update *, 2>> ByBlock;
  for (Update *U : Movable)
    ByBlock[U->Count->getParent()].push_back(U);
  for (const Region &Blocks : Regions) {
    SmallVector<Update *> Within;
    for (const BasicBlock *Block : Blocks)
      append_range(Within, ByBlock.lookup(Block));
    moveToCopy(Blocks, Within);
  }
}

void applySampledPlan(Function &F, const UpdatePlan &Plan,
                      FunctionAnalysisManager &FAM) {
  SmallVector<Update> Updates;
  applyPlan(
      F, Plan, FAM,
      [&](Instruction *Before, Value *Address, Value *Count, uint64_t Bound) {
        Updates.push_back({new FreezeInst(Address, "", Before->getIterator()),
                           new FreezeInst(Count, "", Before->getIterator()),
                           Bound});
        Updates.back().Count->setDebugLoc(Before->getDebugLoc());
      });
  if (Updates.empty())
    return;
  chooseTicks(F, Updates);
  if (!F.hasOptSize() && !F.hasOptNone())
    shareTests(F, Updates, FAM);
  for (const Update &U : Updates)
    U.emit();
}

} // namespace heapprof
