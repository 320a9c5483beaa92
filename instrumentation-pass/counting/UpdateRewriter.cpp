//===- UpdateRewriter.cpp - Carries out an update plan --------------------===//
//
// What is pending for an object is two SSA variables: a count, and an address
// to charge it to, which is null while the count is zero. Where all paths agree
// on them, as most do, they fold into constants and take no register.
//
//===----------------------------------------------------------------------===//

#include "instrumentation-pass/counting/UpdateRewriter.h"
#include "format/Shadow.h"
#include "instrumentation-pass/counting/TripCounts.h"
#include "llvm/Analysis/InstructionSimplify.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/SSAUpdater.h"

using namespace llvm;

namespace heapprof {

namespace {

/// An update that is yet to be emitted. Its operands are held by instructions,
/// at its position, so that they are improved along with all other uses.
struct DeferredUpdate {
  FreezeInst *Address;
  FreezeInst *Count;
};

using EdgeBlocks = DenseMap<BlockEdge, BasicBlock *>;

/// Carries out the plan for one object.
class ObjectRewriter {
public:
  ObjectRewriter(Function &F, SmallVectorImpl<DeferredUpdate> &Updates);

  void rewrite(const ObjectPlan &Plan, const EdgeBlocks &Edges,
               Bookkeeping &Code);

private:
  void addBatch(const BatchPlan &Batch);
  Value *sumCounts(const BatchPlan &Batch);
  Value *chooseAddress(const BatchPlan &Batch);
  Value *inherit(SSAUpdater &Variable, Type *T, BasicBlock *Block);
  void resolveInherited();
  void simplify();

  const DataLayout &Layout;
  SmallVectorImpl<DeferredUpdate> &Updates;
  SmallVector<PHINode *> Phis;
  SSAUpdater Addresses{&Phis};
  SSAUpdater Counts{&Phis};
  /// Stand-ins for the value of a variable on entry to their block, which is
  /// not known until all blocks have defined theirs.
  SmallVector<std::pair<Instruction *, SSAUpdater *>> Inherited;
  /// The handles of instructions that were simplified away are null.
  SmallVector<WeakVH> Created;
  IRBuilder<ConstantFolder, IRBuilderCallbackInserter> Builder;
};

} // namespace

ObjectRewriter::ObjectRewriter(Function &F,
                               SmallVectorImpl<DeferredUpdate> &Updates)
    : Layout(F.getDataLayout()), Updates(Updates),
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

Value *ObjectRewriter::sumCounts(const BatchPlan &Batch) {
  uint64_t Known = 0;
  SmallVector<Value *> Terms;
  if (Batch.Inherits)
    Terms.push_back(inherit(Counts, Builder.getInt64Ty(), Batch.Block));
  for (const Access &A : Batch.Accesses) {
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

Value *ObjectRewriter::chooseAddress(const BatchPlan &Batch) {
  // Passing on the address of an earlier block needs no phi, but an update is
  // cheapest with the address that is in a register just now.
  const auto Certain = find_if(reverse(Batch.Accesses), isCertain);
  if (Certain != Batch.Accesses.rend() &&
      (Batch.UpdateBefore || !Batch.InheritsAddress))
    return Certain->Address;

  Value *Address = Batch.Inherits
                       ? inherit(Addresses, Builder.getPtrTy(), Batch.Block)
                       : nullptr;
  if (!Batch.InheritsAddress)
    for (const Access &A : Batch.Accesses)
      Address = Address ? Builder.CreateSelect(Builder.CreateIsNotNull(A.Count),
                                               A.Address, Address)
                        : A.Address;
  return Address;
}

void ObjectRewriter::addBatch(const BatchPlan &Batch) {
  Builder.SetInsertPoint(Batch.UpdateBefore ? Batch.UpdateBefore
                                            : Batch.Block->getTerminator());
  Value *Address = chooseAddress(Batch);
  Value *Count = sumCounts(Batch);
  if (Batch.UpdateBefore) {
    Updates.push_back({new FreezeInst(Address, "", Builder.GetInsertPoint()),
                       new FreezeInst(Count, "", Builder.GetInsertPoint())});
    Updates.back().Count->setDebugLoc(Batch.UpdateBefore->getDebugLoc());
  } else {
    Addresses.AddAvailableValue(Batch.Block, Address);
    Counts.AddAvailableValue(Batch.Block, Count);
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
    for (const WeakVH &Handle : Created) {
      auto *I = dyn_cast_or_null<Instruction>(Handle);
      if (!I)
        continue;
      auto *Phi = dyn_cast<PHINode>(I);
      Value *Simpler =
          Phi ? Phi->hasConstantValue() : simplifyInstruction(I, Layout);
      if (!Simpler)
        continue;
      I->replaceAllUsesWith(Simpler);
      I->eraseFromParent();
      Changed = true;
    }
  }
}

void ObjectRewriter::rewrite(const ObjectPlan &Plan, const EdgeBlocks &Edges,
                             Bookkeeping &Code) {
  for (const BatchPlan &Batch : Plan.Batches)
    addBatch(Batch);
  for (const BlockEdge &Edge : Plan.EdgeUpdates) {
    BasicBlock *Block = Edges.at(Edge);
    addBatch({.Block = Block,
              .Accesses = {},
              .Inherits = true,
              .UpdateBefore = Block->getTerminator()});
  }
  for (BasicBlock *Block : Plan.ZeroOnExit) {
    Addresses.AddAvailableValue(Block,
                                ConstantPointerNull::get(Builder.getPtrTy()));
    Counts.AddAvailableValue(Block, Builder.getInt64(0));
  }
  resolveInherited();
  simplify();
  for (Value *V : Created)
    if (V)
      Code.insert(cast<Instruction>(V));
}

/// Erases the bookkeeping that only other bookkeeping uses, cycles included.
static void eraseUnused(Bookkeeping &Code) {
  Bookkeeping Used;
  for (Instruction *I : Code)
    if (any_of(I->users(),
               [&](User *U) { return !Code.contains(cast<Instruction>(U)); }))
      Used.insert(I);
  for (size_t Next = 0; Next < Used.size(); ++Next)
    for (Value *Operand : Used[Next]->operands())
      if (auto *I = dyn_cast<Instruction>(Operand); I && Code.contains(I))
        Used.insert(I);

  Code.remove_if([&](Instruction *I) { return Used.contains(I); });
  for (Instruction *I : Code)
    I->dropAllReferences();
  for (Instruction *I : Code)
    I->eraseFromParent();
}

/// An upper bound on \p Count that saturates at InlineLimit.
static uint64_t upperBound(const Value *Count,
                           SmallDenseMap<const Value *, uint64_t> &Bounds) {
  constexpr unsigned MaxValues = 256;
  if (const auto *Known = dyn_cast<ConstantInt>(Count))
    return Known->getLimitedValue(shadow::InlineLimit);
  // A value that depends on itself finds this entry.
  const auto [Entry, IsNew] = Bounds.try_emplace(Count, shadow::InlineLimit);
  const auto *I = dyn_cast<Instruction>(Count);
  if (!IsNew || !I || Bounds.size() > MaxValues)
    return Entry->second;

  uint64_t Bound = shadow::InlineLimit;
  if (isa<PHINode>(I)) {
    Bound = 0;
    for (const Value *Incoming : I->operands())
      Bound = std::max(Bound, upperBound(Incoming, Bounds));
  } else if (I->getOpcode() == Instruction::Add) {
    Bound = upperBound(I->getOperand(0), Bounds) +
            upperBound(I->getOperand(1), Bounds);
  }
  return Bounds[Count] = std::min(Bound, shadow::InlineLimit);
}

void applyPlan(Function &F, const UpdatePlan &Plan,
               FunctionAnalysisManager &FAM, UpdateEmitter Emit) {
  EdgeBlocks Edges;
  for (const ObjectPlan &Object : Plan)
    for (const BlockEdge &Edge : Object.EdgeUpdates)
      if (BasicBlock *&Block = Edges[Edge]; !Block)
        Block = SplitBlockPredecessors(Edge.second, Edge.first, ".update");

  SmallVector<DeferredUpdate> Updates;
  Bookkeeping Code;
  for (const ObjectPlan &Object : Plan)
    ObjectRewriter(F, Updates).rewrite(Object, Edges, Code);

  const bool HasPhis = any_of(Code, IsaPred<PHINode>);
  for (const DeferredUpdate &U : Updates)
    Code.insert(U.Count);
  if (HasPhis) {
    FAM.invalidate(F, PreservedAnalyses::none());
    useTripCounts(Code, FAM.getResult<LoopAnalysis>(F),
                  FAM.getResult<ScalarEvolutionAnalysis>(F));
  }

  for (const DeferredUpdate &U : Updates) {
    Value *Count = U.Count->getOperand(0);
    SmallDenseMap<const Value *, uint64_t> Bounds;
    Emit(U.Count, U.Address->getOperand(0), Count, upperBound(Count, Bounds));
    Code.insert(U.Address);
  }
  eraseUnused(Code);
}

} // namespace heapprof
