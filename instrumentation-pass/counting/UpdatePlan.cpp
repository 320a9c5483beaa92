//===- UpdatePlan.cpp - Decides which accesses share an update ------------===//
//
// The profile needs a count per object, not per address, and needs it only at
// barriers. So an access may leave its count pending, as long as every path
// from it meets an update before it meets a barrier, or the instruction that
// makes the object's root point elsewhere.
//
// For one object, such a set of updates is a cut between its accesses and those
// points in the control-flow graph. Each place for an update costs its code and
// its expected executions, and the plan is the minimum cut. Blocks on the side
// of the accesses have a pending count, which becomes an SSA value:
//
//     sum = p->first;                  sum = p->first;
//     update(&p->first, 1);            n = 1;
//     for (i = 0; i < k; ++i) {        for (i = 0; i < k; ++i) {
//       sum += p->rest[i];               sum += p->rest[i];
//       update(&p->rest[i], 1);  ==>     n += 1;
//       if (unlikely(sum < 0))           if (unlikely(sum < 0))
//         report();                        update(..., n), n = 0, report();
//     }                                }
//                                      update(..., n);
//
// This one rule merges updates across blocks that run together, sinks them into
// both arms of a branch or out of them, and moves them to the exits of a loop
// nest unless the exits are too many. Updates only ever move later, so a crash
// loses counts and does not invent them.
//
//===----------------------------------------------------------------------===//

#include "instrumentation-pass/counting/UpdatePlan.h"
#include "instrumentation-pass/analysis/Barriers.h"
#include "instrumentation-pass/analysis/MinCut.h"
#include "instrumentation-pass/analysis/Pointers.h"
#include "instrumentation-pass/target/Target.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/BlockFrequencyInfo.h"
#include "llvm/Analysis/BranchProbabilityInfo.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;

namespace heapprof {

// Costs, relative to that of an update in the same place.
/// Keeping a count in a register instead.
constexpr double AccumulateCost = 0.4;
/// Setting that register to zero.
constexpr double ResetCost = 0.3;
/// An update in a block of its own.
constexpr double EdgeUpdateCost = 1.25;

/// The code of an update costs as much as running it this often in each call.
constexpr double CodeSizeCost = 0.5;

/// Bounds on the blocks searched for a cut, which keep compile time linear.
constexpr size_t MaxBlocksPerBatch = 48;
constexpr size_t MaxBlocks = 2048;

namespace {

/// The accesses to one object between two barriers of a block.
struct Batch {
  SmallVector<Access, 2> Accesses;
  /// The barriers around it. Null stands for the start or end of the block.
  Instruction *After = nullptr;
  Instruction *Until = nullptr;

  BasicBlock *block() const { return Accesses.front().At->getParent(); }
};

/// What the planners of all objects need to know about their function.
struct FunctionFacts {
  const DominatorTree &Dominators;
  const BlockFrequencyInfo &Frequencies;
  const BranchProbabilityInfo &Probabilities;
  /// The blocks that a pending count cannot pass through.
  SmallPtrSet<const BasicBlock *, 32> WithBarrier;
  /// The blocks that no pending count may enter.
  SmallPtrSet<const BasicBlock *, 2> Closed;
};

/// Finds the minimum cut for one object.
class ObjectPlanner {
public:
  ObjectPlanner(const FunctionFacts &Facts, const Value *Root,
                ArrayRef<Batch> Batches)
      : Facts(Facts), Root(dyn_cast<Instruction>(Root)), Batches(Batches) {}

  ObjectPlan plan();

private:
  /// A block near the accesses. Its entry and exit are nodes of the network,
  /// and a count may be pending at those on the source side of the cut. A point
  /// where no count can ever be pending is the sink itself.
  struct BlockState {
    MinCut::Node Entry = MinCut::Sink;
    MinCut::Node Exit = MinCut::Sink;
    /// The batches that no barrier separates from the entry, and from the exit.
    const Batch *Head = nullptr;
    const Batch *Tail = nullptr;

    /// Whether the cut leaves a count pending at the entry, and at the exit.
    bool PendingIn = false;
    bool PendingOut = false;
    /// Whether some path enters with a count of zero, and so with no address.
    bool MayEnterEmpty = false;
  };

  void findRegion();
  bool mayInherit(const BasicBlock *Block) const;
  void addCosts(BasicBlock *Block, const BlockState &State);
  MinCut::Cost cost(BlockFrequency Frequency, double Factor) const;
  void propagatePending();
  void propagateEmpty();
  bool carries(BasicBlock *From, BasicBlock *To) const;
  void addBatches(ObjectPlan &Plan) const;
  void addBoundaries(ObjectPlan &Plan) const;

  const FunctionFacts &Facts;
  /// Null if the root is the same throughout the function.
  const Instruction *Root;
  ArrayRef<Batch> Batches;
  SmallMapVector<BasicBlock *, BlockState, 8> Region;
  MinCut Cut;
};

} // namespace

template <typename Range> static auto distinct(Range &&Blocks) {
  return SmallSetVector<BasicBlock *, 4>(Blocks.begin(), Blocks.end());
}

bool ObjectPlanner::mayInherit(const BasicBlock *Block) const {
  // A count that crosses a computed goto takes registers from every opcode of
  // an interpreter.
  return !Facts.Closed.contains(Block) && !Block->hasAddressTaken() &&
         (!Root ||
          Facts.Dominators.properlyDominates(Root->getParent(), Block));
}

/// Gives a node to the points that a pending count could reach.
void ObjectPlanner::findRegion() {
  SmallVector<BasicBlock *> Queue;
  for (const Batch &B : Batches) {
    BlockState &State = Region[B.block()];
    if (!B.After)
      State.Head = &B;
    if (!B.Until) {
      State.Tail = &B;
      State.Exit = Cut.addNode();
      Queue.push_back(B.block());
    }
  }

  const size_t Limit = std::min(MaxBlocks, MaxBlocksPerBatch * Batches.size());
  for (size_t Next = 0; Next < std::min(Queue.size(), Limit); ++Next) {
    for (BasicBlock *Successor : successors(Queue[Next])) {
      if (!mayInherit(Successor))
        continue;
      BlockState &State = Region[Successor];
      if (State.Entry == MinCut::Sink)
        State.Entry = Cut.addNode();
      if (State.Exit == MinCut::Sink &&
          !Facts.WithBarrier.contains(Successor)) {
        State.Exit = Cut.addNode();
        Queue.push_back(Successor);
      }
    }
  }
}

MinCut::Cost ObjectPlanner::cost(BlockFrequency Frequency,
                                 double Factor) const {
  constexpr double Resolution = 1024;
  constexpr double MaxExecutions = 1e9;
  const double Executions =
      static_cast<double>(Frequency.getFrequency()) /
      static_cast<double>(Facts.Frequencies.getEntryFreq().getFrequency());
  return static_cast<MinCut::Cost>(
      (std::min(Executions, MaxExecutions) + CodeSizeCost) * Factor *
      Resolution);
}

void ObjectPlanner::addCosts(BasicBlock *Block, const BlockState &State) {
  const BlockFrequency Frequency = Facts.Frequencies.getBlockFreq(Block);
  const auto EdgeFrequency = [&](BasicBlock *From, BasicBlock *To) {
    return Facts.Frequencies.getBlockFreq(From) *
           Facts.Probabilities.getEdgeProbability(From, To);
  };

  if (State.Entry != MinCut::Sink) {
    // An inherited count joins the head for free. Without one, it either passes
    // through the block or needs an update of its own.
    if (!State.Head)
      Cut.addEdge(State.Entry,
                  Facts.WithBarrier.contains(Block) ? MinCut::Sink : State.Exit,
                  cost(Frequency, 1));
    for (BasicBlock *From : distinct(predecessors(Block)))
      Cut.addEdge(State.Entry, Region.lookup(From).Exit,
                  cost(EdgeFrequency(From, Block), ResetCost));
  }
  if (State.Tail) {
    Cut.addEdge(MinCut::Source, State.Exit, cost(Frequency, 1));
    Cut.addEdge(State.Exit, MinCut::Sink, cost(Frequency, AccumulateCost));
  }
  if (State.Exit != MinCut::Sink) {
    const bool CanSplit = isa<BranchInst, SwitchInst>(Block->getTerminator());
    for (BasicBlock *To : distinct(successors(Block)))
      Cut.addEdge(State.Exit, Region.lookup(To).Entry,
                  CanSplit ? cost(EdgeFrequency(Block, To), EdgeUpdateCost)
                           : MinCut::Infinite);
  }
}

/// Follows the counts from their accesses for as long as the cut lets them.
void ObjectPlanner::propagatePending() {
  SmallVector<BasicBlock *> Worklist;
  const auto Leave = [&](BasicBlock *Block, BlockState &State) {
    if (!State.PendingOut && Cut.isOnSourceSide(State.Exit)) {
      State.PendingOut = true;
      Worklist.push_back(Block);
    }
  };
  for (auto &[Block, State] : Region)
    if (State.Tail)
      Leave(Block, State);

  while (!Worklist.empty()) {
    for (BasicBlock *To : successors(Worklist.pop_back_val())) {
      if (!Cut.isOnSourceSide(Region.lookup(To).Entry))
        continue;
      Region[To].PendingIn = true;
      if (!Facts.WithBarrier.contains(To))
        Leave(To, Region[To]);
    }
  }
}

bool ObjectPlanner::carries(BasicBlock *From, BasicBlock *To) const {
  return Region.lookup(From).PendingOut && Region.lookup(To).PendingIn;
}

void ObjectPlanner::propagateEmpty() {
  const auto MayLeaveEmpty = [&](BasicBlock *Block) {
    const BlockState State = Region.lookup(Block);
    if (State.Tail && any_of(State.Tail->Accesses, isCertain))
      return false;
    return !State.PendingIn || State.MayEnterEmpty ||
           Facts.WithBarrier.contains(Block);
  };
  for (bool Changed = true; Changed;) {
    Changed = false;
    for (auto &[Block, State] : Region) {
      if (!State.PendingIn || State.MayEnterEmpty)
        continue;
      State.MayEnterEmpty = any_of(predecessors(Block), [&](BasicBlock *From) {
        return !carries(From, Block) || MayLeaveEmpty(From);
      });
      Changed |= State.MayEnterEmpty;
    }
  }
}

static Instruction *updatePositionFor(const Batch &B) {
  SmallVector<Value *> Operands;
  for (const Access &A : B.Accesses)
    Operands.append({A.Address, A.Count});
  Instruction *Last = B.Accesses.back().At;
  return Target::of(Last).findUpdatePosition(Last, Operands, B.Until);
}

void ObjectPlanner::addBatches(ObjectPlan &Plan) const {
  for (const Batch &B : Batches) {
    const BlockState State = Region.lookup(B.block());
    BatchPlan &Planned =
        Plan.Batches.emplace_back(BatchPlan{B.block(), B.Accesses});
    Planned.Inherits = &B == State.Head && State.PendingIn;
    Planned.InheritsAddress = Planned.Inherits && !State.MayEnterEmpty;
    if (&B != State.Tail || !State.PendingOut)
      Planned.UpdateBefore = updatePositionFor(B);
  }
  for (const auto &[Block, State] : Region)
    if (State.PendingIn && !State.Head &&
        (!State.PendingOut || Facts.WithBarrier.contains(Block)))
      Plan.Batches.push_back({.Block = Block,
                              .Accesses = {},
                              .Inherits = true,
                              .InheritsAddress = !State.MayEnterEmpty,
                              .UpdateBefore = &*Block->getFirstInsertionPt()});
}

void ObjectPlanner::addBoundaries(ObjectPlan &Plan) const {
  for (const auto &[Block, State] : Region) {
    if (State.PendingOut)
      for (BasicBlock *To : distinct(successors(Block)))
        if (!carries(Block, To))
          Plan.EdgeUpdates.emplace_back(Block, To);
    if (State.PendingIn)
      for (BasicBlock *From : predecessors(Block))
        if (!carries(From, Block))
          Plan.ZeroOnExit.push_back(From);
  }
}

ObjectPlan ObjectPlanner::plan() {
  findRegion();
  for (const auto &[Block, State] : Region)
    addCosts(Block, State);
  Cut.solve();
  propagatePending();
  propagateEmpty();

  ObjectPlan Plan;
  addBatches(Plan);
  addBoundaries(Plan);
  return Plan;
}

using BatchesByRoot = MapVector<const Value *, SmallVector<Batch, 1>>;

/// Groups \p Accesses, and notes in \p Facts which blocks have a barrier.
static BatchesByRoot findBatches(Function &F, ArrayRef<Access> Accesses,
                                 const Barriers &Barriers,
                                 FunctionFacts &Facts) {
  const ObjectRoots Roots(F);
  BatchesByRoot Batches;
  for (BasicBlock &Block : F) {
    const bool Reachable = Facts.Dominators.isReachableFromEntry(&Block);
    SmallPtrSet<const Value *, 8> Open;
    Instruction *LastBarrier = nullptr;
    for (Instruction &I : Block) {
      // The accesses of a barrier itself are counted before it.
      for (; !Accesses.empty() && Accesses.front().At == &I;
           Accesses = Accesses.drop_front()) {
        if (!Reachable)
          continue;
        const Value *Root = Roots.rootOf(Accesses.front().Pointer);
        if (Open.insert(Root).second)
          Batches[Root].emplace_back().After = LastBarrier;
        Batches[Root].back().Accesses.push_back(Accesses.front());
      }
      if (Barriers.contains(I)) {
        for (const Value *Root : Open)
          Batches[Root].back().Until = &I;
        Open.clear();
        LastBarrier = &I;
        Facts.WithBarrier.insert(&Block);
      }
    }
  }
  return Batches;
}

/// Leaves open only the countable loops, and the blocks that they exit to.
static void closeOtherBlocks(Function &F, const Barriers &Barriers,
                             FunctionAnalysisManager &FAM,
                             FunctionFacts &Facts) {
  const LoopInfo &Loops = FAM.getResult<LoopAnalysis>(F);
  ScalarEvolution &Evolution = FAM.getResult<ScalarEvolutionAnalysis>(F);
  SmallPtrSet<const Loop *, 8> Uncountable = Barriers.loopsWithAny(F, Loops);
  for (const BasicBlock &Block : F)
    Facts.Closed.insert(&Block);
  const auto OutermostFirst = Loops.getLoopsInPreorder();
  for (const Loop *L : reverse(OutermostFirst)) {
    if (Uncountable.contains(L) ||
        !Evolution.hasLoopInvariantBackedgeTakenCount(L)) {
      Uncountable.insert(L->getParentLoop());
      continue;
    }
    for (const BasicBlock *Block : L->blocks())
      for (const BasicBlock *To : successors(Block))
        Facts.Closed.erase(To);
  }
}

UpdatePlan planMergedUpdates(Function &F, ArrayRef<Access> Accesses,
                             const Barriers &Barriers, Pending Where,
                             FunctionAnalysisManager &FAM) {
  if (Accesses.empty())
    return {};
  FunctionFacts Facts{FAM.getResult<DominatorTreeAnalysis>(F),
                      FAM.getResult<BlockFrequencyAnalysis>(F),
                      FAM.getResult<BranchProbabilityAnalysis>(F),
                      /*WithBarrier=*/{}, /*Closed=*/{}};
  if (Where == Pending::InCountableLoops)
    closeOtherBlocks(F, Barriers, FAM, Facts);
  // A loop without an exit would keep a count for ever.
  for (const Loop *L : FAM.getResult<LoopAnalysis>(F).getLoopsInPreorder())
    if (L->hasNoExitBlocks())
      Facts.Closed.insert(L->getHeader());

  UpdatePlan Plan;
  for (const auto &[Root, Batches] : findBatches(F, Accesses, Barriers, Facts))
    Plan.push_back(ObjectPlanner(Facts, Root, Batches).plan());
  return Plan;
}

UpdatePlan planSeparateUpdates(ArrayRef<Access> Accesses,
                               const Barriers &Barriers) {
  UpdatePlan Plan;
  for (const Access &A : Accesses)
    Plan.emplace_back().Batches.push_back(
        {.Block = A.At->getParent(),
         .Accesses = {A},
         .UpdateBefore =
             Barriers.contains(*A.At) ? A.At : A.At->getNextNode()});
  return Plan;
}

} // namespace heapprof
