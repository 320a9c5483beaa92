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
#include "llvm/ADT/MapVector.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

#include <functional>

using namespace llvm;

namespace heapprof {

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
      Target::of(Count).emitBulkUpdate(Count, Address->getOperand(0),
                                       Count->getOperand(0));
    else
      Target::of(Count).emitSampledUpdate(Count, Address->getOperand(0),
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

/// Ticks once on entry to a loop, and then for many iterations at a time.
static void tickInBatches(BasicBlock *Preheader, BasicBlock *Header) {
  constexpr unsigned BatchSize = 64;
  const Target &Processor = Target::of(*Header->getModule());
  Processor.emitTicks(Preheader->getTerminator(), 1);

  IRBuilder<> Builder(Header, Header->getFirstInsertionPt());
  Value *Full = Builder.getInt32(BatchSize);
  PHINode *Before =
      PHINode::Create(Full->getType(), 2, "heapprof.batch", Header->begin());
  Value *Left = Builder.CreateSub(Before, Builder.getInt32(1));
  Instruction *Rare = SplitBlockAndInsertIfThen(
      Builder.CreateIsNull(Left), Builder.GetInsertPoint(),
      /*Unreachable=*/false,
      MDBuilder(Header->getContext()).createBranchWeights(1, BatchSize - 1));
  Processor.emitTicks(Rare, BatchSize);

  PHINode *After =
      PHINode::Create(Full->getType(), 2, "", Rare->getSuccessor(0)->begin());
  After->addIncoming(Left, Header);
  After->addIncoming(Full, Rare->getParent());
  for (BasicBlock *From : predecessors(Header))
    Before->addIncoming(From == Preheader ? Full : After, From);
}

/// Each tick waits for the last one's store, which can take longer than all the
/// rest of a tight loop. So an innermost loop without calls counts in a
/// register.
static void batchTicksOfLoops(Function &F, MutableArrayRef<Update> Updates) {
  DominatorTree Dominators(F);
  LoopInfo Loops(Dominators);
  MapVector<Loop *, SmallVector<Update *, 2>> Ticks;
  for (Update &U : Updates)
    if (Loop *L = Loops.getLoopFor(U.Count->getParent());
        L && L->isInnermost() && U.Test == BurstTest::Tick)
      Ticks[L].push_back(&U);

  const auto HasCall = [](const BasicBlock *Block) {
    return any_of(*Block, [](const Instruction &I) {
      return isa<CallBase>(I) && !isa<IntrinsicInst>(I);
    });
  };
  SmallVector<BlockEdge> Entries;
  for (const auto &[L, Within] : Ticks) {
    if (any_of(L->blocks(), HasCall))
      continue;
    BasicBlock *Preheader = L->getLoopPreheader();
    if (!Preheader)
      Preheader = InsertPreheaderForLoop(L, &Dominators, &Loops, nullptr,
                                         /*PreserveLCSSA=*/false);
    if (!Preheader)
      continue;
    Entries.emplace_back(Preheader, L->getHeader());
    for (Update *U : Within)
      U->Test = BurstTest::Look;
  }
  for (const auto &[Preheader, Header] : Entries)
    tickInBatches(Preheader, Header);
}

/// Moves \p Updates, which are those in \p Blocks, to a copy for bursts.
static void moveToCopy(const Region &Blocks, ArrayRef<Update *> Updates) {
  ValueToValueMapTy Copies;
  BranchInst *Choice = duplicateRegion(Blocks, Copies);
  const bool Ticks = any_of(
      Updates, [](const Update *U) { return U->Test == BurstTest::Tick; });
  Choice->setCondition(Target::of(Choice).emitBurstTest(
      Choice, Ticks ? BurstTest::Tick : BurstTest::Look));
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
  if (!F.hasOptSize() && !F.hasOptNone()) {
    batchTicksOfLoops(F, Updates);
    shareTests(F, Updates, FAM);
  }
  // Should they split a block, each instruction then moves only once.
  for (const Update &U : reverse(Updates))
    U.emit();
}

} // namespace heapprof
