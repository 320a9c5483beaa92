//===- CountBytes.cpp - Instruments a function for detail -----------------===//
//
// Each access is counted in the first of these ways that suits it: in a sweep
// after its loop, in a group of its block, or by a call of its own.
//
//===----------------------------------------------------------------------===//

#include "instrumentation-pass/detail/CountBytes.h"
#include "instrumentation-pass/analysis/Barriers.h"
#include "instrumentation-pass/counting/Accesses.h"
#include "instrumentation-pass/detail/Groups.h"
#include "instrumentation-pass/detail/Lookups.h"
#include "instrumentation-pass/detail/RuntimeCalls.h"
#include "instrumentation-pass/detail/Sweeps.h"
#include "instrumentation-pass/target/Target.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/CycleAnalysis.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace heapprof {

using detail::Plane;

namespace {

class ByteCounter {
public:
  ByteCounter(Function &F, const DetailOptions &Options,
              const Barriers &AllBarriers, FunctionAnalysisManager &FAM)
      : F(F), Options(Options), AllBarriers(AllBarriers), FAM(FAM) {}

  void findAccesses(const Exemptions &Exempt);
  void planSweeps();
  void emitGroups();
  /// Splits blocks, so it comes last.
  void emitSweepsAndCalls();

private:
  bool isInline(const Operation &Op) const;
  void add(const Operation &Op);

  Function &F;
  const DetailOptions &Options;
  const Barriers &AllBarriers;
  FunctionAnalysisManager &FAM;

  /// The accesses that inline code will count, in reverse post-order.
  std::vector<ByteAccess> Inline;
  std::vector<SweptLoop> Swept;
  std::vector<Operation> ByCall;
};

} // namespace

bool ByteCounter::isInline(const Operation &Op) const {
  const auto *Bytes = dyn_cast<ConstantInt>(Op.Extent);
  return Options.Mode == UpdateMode::Single &&
         Op.Shape == Operation::Form::Contiguous && Op.LaneBits % 8 == 0 &&
         Bytes && Bytes->getZExtValue() <= MaxInlineBytes &&
         !isa<AtomicCmpXchgInst>(Op.At);
}

void ByteCounter::add(const Operation &Op) {
  using enum Operation::Effect;
  if (!isInline(Op)) {
    ByCall.push_back(Op);
    return;
  }
  const uint64_t Bytes = cast<ConstantInt>(Op.Extent)->getZExtValue();
  if (Bytes == 0)
    return;
  Inline.push_back({Op.At, Op.Does == Write ? Plane::Write : Plane::Read,
                    Op.Pointer, Bytes, Op.LaneBits / 8});
  if (Op.Does == ReadWrite)
    Inline.push_back({Op.At, Plane::Write, Op.Pointer, Bytes, /*LaneBytes=*/0});
}

void ByteCounter::findAccesses(const Exemptions &Exempt) {
  const TargetLibraryInfo &TLI = FAM.getResult<TargetLibraryAnalysis>(F);
  for (BasicBlock *Block : ReversePostOrderTraversal(&F))
    for (Instruction &I : *Block)
      for (const Operation &Op :
           countedOperations(I, Options.Where, Exempt, TLI))
        add(Op);
}

void ByteCounter::planSweeps() {
  const LoopInfo &Loops = FAM.getResult<LoopAnalysis>(F);
  const auto WithBarrier = AllBarriers.loopsWithAny(F, Loops);
  const CycleInfo &Cycles = FAM.getResult<CycleAnalysis>(F);
  DenseMap<const Loop *, SmallVector<ByteAccess *>> ByLoop;
  for (ByteAccess &A : Inline)
    // A cycle with several entries is no Loop, but repeats its blocks too.
    if (const Cycle *Innermost = Cycles.getCycle(A.At->getParent());
        Innermost && Innermost->isReducible())
      ByLoop[Loops.getLoopFor(A.At->getParent())].push_back(&A);

  SmallPtrSet<const ByteAccess *, 16> Taken;
  for (const Loop *L : Loops.getLoopsInPreorder()) {
    if (WithBarrier.contains(L) || !ByLoop.contains(L))
      continue;
    const Loop *Outer = L->getParentLoop();
    if (auto Plan =
            SweptLoop::plan(*L, WithBarrier.contains(Outer) ? nullptr : Outer,
                            ByLoop[L], Taken, FAM))
      Swept.push_back(std::move(*Plan));
  }

  std::vector<ByteAccess> Rest;
  for (const ByteAccess &A : Inline)
    if (!Taken.contains(&A))
      Rest.push_back(A);
  Inline = std::move(Rest);
}

void ByteCounter::emitGroups() {
  ScalarEvolution *SE = nullptr;
  std::optional<Lookups> Shared;
  if (Options.Merge) {
    SE = &FAM.getResult<ScalarEvolutionAnalysis>(F);
    Shared.emplace(F, AllBarriers, FAM);
  }

  // An update looks like a barrier, so all positions are found first.
  std::vector<std::pair<Group, Instruction *>> Placed;
  for (ArrayRef<ByteAccess> Left = Inline; !Left.empty();) {
    Instruction *Limit = Left.front().At;
    while (!Limit->isTerminator() && !AllBarriers.contains(*Limit))
      Limit = Limit->getNextNode();
    const ArrayRef<ByteAccess> Together =
        Left.take_while([&](const ByteAccess &A) {
          return A.At->getParent() == Limit->getParent() &&
                 !Limit->comesBefore(A.At);
        });
    for (Group &Each : formGroups(Together, SE)) {
      Instruction *Position =
          Target::of(Each.Last).findUpdatePosition(Each.Last, Each.Base, Limit);
      Placed.emplace_back(std::move(Each), Position);
    }
    Left = Left.drop_front(Together.size());
  }

  for (const auto &[Each, Position] : Placed) {
    IRBuilder<> Builder(Position);
    Value *Entry = Shared ? Shared->entryFor(Each.Base, Each.Which, Position)
                          : emitLookup(Builder, Each.Which, Each.Base);
    Target::of(Builder).emitCellUpdate(Builder, Each.Which, Entry, Each.Base,
                                       Each.Added);
  }
}

void ByteCounter::emitSweepsAndCalls() {
  for (const SweptLoop &Each : Swept)
    Each.emit();
  for (const Operation &Op : ByCall)
    emitOperationCalls(Op, Options.Mode == UpdateMode::Atomic);
}

void countBytes(Function &F, const DetailOptions &Options,
                const Exemptions &Exempt, const Barriers &Barriers,
                FunctionAnalysisManager &FAM) {
  ByteCounter Counter(F, Options, Barriers, FAM);
  Counter.findAccesses(Exempt);
  if (Options.Merge)
    Counter.planSweeps();
  Counter.emitGroups();
  Counter.emitSweepsAndCalls();
}

Storage storageInDetail(const Module &M) {
  return M.getNamedValue("__heapprof_pool_alloc") ? Storage::HeapAndArenas
                                                  : Storage::Heap;
}

void requireDetailRuntime(Module &M) {
  // The two symbols are in different members of the runtime's archive.
  M.appendModuleInlineAsm(".globl " HEAPPROF_UPDATE_FUNCTION
                          ", " HEAPPROF_READ_FUNCTION);
}

} // namespace heapprof
