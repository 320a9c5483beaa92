//===- UpdateRewriter.cpp - Carries out an update plan --------------------===//
//
// What is pending for an object is two SSA variables: a count, and an address
// to charge it to, which is null while the count is zero. Where all paths agree
// on them, as most do, they fold into constants and take no register.
//
//===----------------------------------------------------------------------===//

#include "instrumentation-pass/counting/UpdateRewriter.h"
#include "instrumentation-pass/counting/ShadowUpdate.h"
#include "llvm/Analysis/InstructionSimplify.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"
#include "llvm/Transforms/Utils/SSAUpdater.h"

using namespace llvm;

namespace heapprof {

namespace {

/// The handles follow their values as these are simplified.
struct Pending {
  WeakTrackingVH Address;
  WeakTrackingVH Count;
};

using EdgeBlocks = DenseMap<BlockEdge, BasicBlock *>;

/// Carries out the plan for one object.
class ObjectRewriter {
public:
  explicit ObjectRewriter(Function &F);

  void rewrite(const ObjectPlan &Plan, const EdgeBlocks &Edges,
               UpdateMode Mode);

private:
  void addRun(const Run &R);
  Value *sumCounts(const Run &R);
  Value *chooseAddress(const Run &R);
  Value *inherit(SSAUpdater &Variable, Type *T, BasicBlock *Block);
  void resolveInherited();
  void simplify();

  const DataLayout &Layout;
  SmallVector<PHINode *> Phis;
  SSAUpdater Addresses{&Phis};
  SSAUpdater Counts{&Phis};
  /// Stand-ins for the value of a variable on entry to their block, which is
  /// not known until all blocks have defined theirs.
  SmallVector<std::pair<Instruction *, SSAUpdater *>> Inherited;
  SmallVector<std::pair<Instruction *, Pending>> Updates;
  SmallVector<WeakTrackingVH> Created;
  IRBuilder<ConstantFolder, IRBuilderCallbackInserter> Builder;
};

} // namespace

ObjectRewriter::ObjectRewriter(Function &F)
    : Layout(F.getDataLayout()),
      Builder(F.getContext(), ConstantFolder(),
              IRBuilderCallbackInserter(
                  [this](Instruction *I) { Created.emplace_back(I); })) {
  Addresses.Initialize(Builder.getPtrTy(), "heapprof.address");
  Counts.Initialize(Builder.getInt64Ty(), "heapprof.count");
}

Value *ObjectRewriter::inherit(SSAUpdater &Variable, Type *T,
                               BasicBlock *Block) {
  auto *StandIn =
      new FreezeInst(PoisonValue::get(T), "", Block->getFirstInsertionPt());
  Inherited.emplace_back(StandIn, &Variable);
  return StandIn;
}

Value *ObjectRewriter::sumCounts(const Run &R) {
  uint64_t Known = 0;
  SmallVector<Value *> Terms;
  if (R.Inherits)
    Terms.push_back(inherit(Counts, Builder.getInt64Ty(), R.Block));
  for (const Access &A : R.Accesses) {
    if (isCertain(A))
      Known += cast<ConstantInt>(A.Count)->getZExtValue();
    else
      Terms.push_back(A.Count);
  }
  Value *Sum = Builder.getInt64(Known);
  for (Value *Term : Terms)
    Sum = Builder.CreateAdd(Term, Sum);
  return Sum;
}

Value *ObjectRewriter::chooseAddress(const Run &R) {
  // Passing on the address of an earlier block needs no phi, but an update is
  // cheapest with the address that is in a register just now.
  const auto Certain = find_if(reverse(R.Accesses), isCertain);
  if (Certain != R.Accesses.rend() && (R.UpdateBefore || !R.InheritsAddress))
    return Certain->Address;

  Value *Address =
      R.Inherits ? inherit(Addresses, Builder.getPtrTy(), R.Block) : nullptr;
  if (!R.InheritsAddress)
    for (const Access &A : R.Accesses)
      Address = Address ? Builder.CreateSelect(Builder.CreateIsNotNull(A.Count),
                                               A.Address, Address)
                        : A.Address;
  return Address;
}

void ObjectRewriter::addRun(const Run &R) {
  Builder.SetInsertPoint(R.UpdateBefore ? R.UpdateBefore
                                        : R.Block->getTerminator());
  const Pending Result{chooseAddress(R), sumCounts(R)};
  if (R.UpdateBefore) {
    Updates.emplace_back(R.UpdateBefore, Result);
  } else {
    Addresses.AddAvailableValue(R.Block, Result.Address);
    Counts.AddAvailableValue(R.Block, Result.Count);
  }
}

void ObjectRewriter::resolveInherited() {
  SmallVector<WeakTrackingVH> Values;
  for (const auto &[StandIn, Variable] : Inherited)
    Values.emplace_back(
        Variable->GetValueInMiddleOfBlock(StandIn->getParent()));
  for (const auto &[Entry, Value] : zip_equal(Inherited, Values)) {
    Entry.first->replaceAllUsesWith(Value);
    Entry.first->eraseFromParent();
  }
  Created.append(Phis.begin(), Phis.end());
}

void ObjectRewriter::simplify() {
  for (bool Changed = true; Changed;) {
    Changed = false;
    for (WeakTrackingVH &Handle : Created) {
      auto *I = dyn_cast_or_null<Instruction>(Handle);
      if (!I)
        continue;
      auto *Phi = dyn_cast<PHINode>(I);
      Value *Simpler =
          Phi ? Phi->hasConstantValue() : simplifyInstruction(I, Layout);
      if (!Simpler)
        continue;
      Handle = nullptr;
      I->replaceAllUsesWith(Simpler);
      I->eraseFromParent();
      Changed = true;
    }
  }
}

void ObjectRewriter::rewrite(const ObjectPlan &Plan, const EdgeBlocks &Edges,
                             UpdateMode Mode) {
  for (const Run &R : Plan.Runs)
    addRun(R);
  for (const BlockEdge &Edge : Plan.EdgeUpdates) {
    BasicBlock *Block = Edges.at(Edge);
    addRun({.Block = Block,
            .Inherits = true,
            .UpdateBefore = Block->getTerminator()});
  }
  for (BasicBlock *Block : Plan.Settled) {
    Addresses.AddAvailableValue(Block,
                                ConstantPointerNull::get(Builder.getPtrTy()));
    Counts.AddAvailableValue(Block, Builder.getInt64(0));
  }
  resolveInherited();
  simplify();

  for (const auto &[Before, Result] : Updates)
    emitShadowUpdate(Before, Result.Address, Result.Count, Mode);
  for (const WeakTrackingVH &Handle : Created)
    if (auto *Phi = dyn_cast_or_null<PHINode>(Handle))
      RecursivelyDeleteDeadPHINode(Phi);
}

void applyPlan(Function &F, const UpdatePlan &Plan, UpdateMode Mode) {
  EdgeBlocks Edges;
  for (const ObjectPlan &Object : Plan)
    for (const BlockEdge &Edge : Object.EdgeUpdates)
      if (BasicBlock *&Block = Edges[Edge]; !Block)
        Block = SplitBlockPredecessors(Edge.second, Edge.first, ".update");

  for (const ObjectPlan &Object : Plan)
    ObjectRewriter(F).rewrite(Object, Edges, Mode);
}

} // namespace heapprof
