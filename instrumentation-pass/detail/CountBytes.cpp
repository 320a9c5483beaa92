//===- CountBytes.cpp - Instruments a function for detail -----------------===//
//
// The accesses of a block that have one base and plane, and no barrier between
// them, form a *group*. Their steps are summed here, and added after the last:
//
//     p->x + p->y + p->x     {2,2, 2,0, 2,0, 2,0, 1,1, 1,0, 1,0, 1,0}
//
// What has no constant shape is left to the runtime.
//
//===----------------------------------------------------------------------===//

#include "instrumentation-pass/detail/CountBytes.h"
#include "instrumentation-pass/counting/Barriers.h"
#include "instrumentation-pass/counting/UpdatePosition.h"
#include "instrumentation-pass/detail/CellUpdate.h"
#include "instrumentation-pass/detail/Lookups.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/Module.h"

#include <map>

using namespace llvm;

namespace heapprof {

using detail::Cell;
using detail::Plane;

constexpr uint64_t MaxInlineBytes = 128;
/// How many groups an access tries to join, the latest first.
constexpr size_t MaxCandidates = 16;

namespace {

struct Group {
  Value *Base;
  Plane Which;
  /// By offset from Base.
  std::map<int64_t, Cell> Steps;
  Instruction *Last = nullptr;
  /// Where the additions go.
  Instruction *Position = nullptr;
};

class ByteCounter {
public:
  ByteCounter(Function &F, const DetailOptions &Options, const Barriers &Stops,
              FunctionAnalysisManager &FAM)
      : F(F), Options(Options), Stops(Stops) {
    if (Options.Merge) {
      Evolution = &FAM.getResult<ScalarEvolutionAnalysis>(F);
      Shared.emplace(F, Stops, FAM);
    }
  }

  void plan(BasicBlock &Block, const Exemptions &Exempt,
            const TargetLibraryInfo &TLI);
  void emit();

private:
  bool isInline(const Instruction &I, const Operation &Op) const;
  void add(Instruction &I, Plane Which, Value *Address, ArrayRef<Cell> Steps);
  std::optional<int64_t> distance(Value *From, Value *To) const;
  void closeGroups(Instruction *Limit);

  Function &F;
  const DetailOptions &Options;
  const Barriers &Stops;
  ScalarEvolution *Evolution = nullptr;
  std::optional<Lookups> Shared;

  std::vector<Group> Groups;
  /// The groups from here on can still be joined.
  size_t FirstOpen = 0;
  SmallVector<std::pair<Instruction *, Operation>> Called;
};

} // namespace

static bool isNear(const APInt &Offset) {
  // One half is for the way to a base, and one for that between two bases.
  return Offset.abs().ult((detail::MaxDisplacement / 2) - MaxInlineBytes);
}

static std::pair<Value *, int64_t> splitOffset(Value *Address,
                                               const DataLayout &Layout) {
  APInt Offset(64, 0);
  Value *Base = Address->stripAndAccumulateConstantOffsets(
      Layout, Offset, /*AllowNonInbounds=*/true);
  if (Base->getType() != Address->getType() || !isNear(Offset))
    return {Address, 0};
  return {Base, Offset.getSExtValue()};
}

static SmallVector<Cell, 16> stepsOf(const Operation &Op, uint64_t NumStarts) {
  SmallVector<Cell, 16> Steps(cast<ConstantInt>(Op.Extent)->getZExtValue(),
                              {1, 0});
  if (!Steps.empty())
    for (const uint64_t Lane : seq(NumStarts))
      ++Steps[Lane * Op.LaneBits / 8].Starts;
  return Steps;
}

static bool tryToJoin(Group &Into, int64_t Offset, ArrayRef<Cell> Steps) {
  const auto End = Into.Steps.lower_bound(Offset + std::ssize(Steps));
  for (const auto &[At, Sum] :
       make_range(Into.Steps.lower_bound(Offset), End)) {
    const Cell Step = Steps[At - Offset];
    if (std::cmp_greater(
            std::max(Sum.Uses + Step.Uses, Sum.Starts + Step.Starts), MaxStep))
      return false;
  }
  for (const Cell Step : Steps) {
    Cell &Sum = Into.Steps[Offset++];
    Sum.Uses += Step.Uses;
    Sum.Starts += Step.Starts;
  }
  return true;
}

/// The copies of an unrolled loop's body have different bases.
std::optional<int64_t> ByteCounter::distance(Value *From, Value *To) const {
  if (From == To)
    return 0;
  const std::optional<APInt> Difference = Evolution->computeConstantDifference(
      Evolution->getSCEV(To), Evolution->getSCEV(From));
  if (!Difference || !isNear(*Difference))
    return std::nullopt;
  return Difference->getSExtValue();
}

void ByteCounter::add(Instruction &I, Plane Which, Value *Address,
                      ArrayRef<Cell> Steps) {
  if (Steps.empty())
    return;
  const auto [Base, Offset] = splitOffset(Address, F.getDataLayout());
  if (Options.Merge)
    for (Group &Open :
         reverse(MutableArrayRef(Groups).drop_front(FirstOpen).take_back(
             MaxCandidates))) {
      const auto Distance =
          Open.Which == Which ? distance(Open.Base, Base) : std::nullopt;
      if (Distance && tryToJoin(Open, *Distance + Offset, Steps)) {
        Open.Last = &I;
        return;
      }
    }
  tryToJoin(Groups.emplace_back(Group{Base, Which, {}, &I}), Offset, Steps);
}

void ByteCounter::closeGroups(Instruction *Limit) {
  for (Group &Open : drop_begin(Groups, FirstOpen))
    Open.Position = findUpdatePosition(
        Access{Open.Last, Open.Base, Open.Base,
               ConstantInt::get(Type::getInt64Ty(F.getContext()), 1)},
        Limit);
  FirstOpen = Groups.size();
}

bool ByteCounter::isInline(const Instruction &I, const Operation &Op) const {
  const auto *Bytes = dyn_cast<ConstantInt>(Op.Extent);
  if (Op.Shape != Operation::Form::Contiguous || !Bytes ||
      isa<AtomicCmpXchgInst>(I))
    return false;
  // The runtime knows no lanes that share a byte.
  return Op.LaneBits % 8 != 0 || (Options.Mode == UpdateMode::Single &&
                                  Bytes->getZExtValue() <= MaxInlineBytes);
}

void ByteCounter::plan(BasicBlock &Block, const Exemptions &Exempt,
                       const TargetLibraryInfo &TLI) {
  using enum Operation::Effect;
  for (Instruction &I : Block) {
    const bool IsBarrier = Stops.contains(I);
    if (!Exempt.contains(I))
      for (const Operation &Op : operationsOf(I, TLI)) {
        if (!mayPointInto(Options.Where, Op.Pointer))
          continue;
        if (!isInline(I, Op)) {
          Called.emplace_back(&I, Op);
          continue;
        }
        add(I, Op.Does == Write ? Plane::Write : Plane::Read, Op.Pointer,
            stepsOf(Op, Op.Lanes));
        if (Op.Does == Update)
          add(I, Plane::Write, Op.Pointer, stepsOf(Op, 0));
      }
    if (IsBarrier || I.isTerminator())
      closeGroups(&I);
  }
}

void ByteCounter::emit() {
  for (const Group &Each : Groups) {
    IRBuilder<> Builder(Each.Position);
    Value *Cells = Shared
                       ? Shared->cellsOf(Each.Base, Each.Which, Each.Position)
                       : emitLookup(Builder, Each.Which, Each.Base);
    // The cells of a gap may be those of another thread's object.
    SmallVector<Cell, 16> Stretch;
    for (const auto &[Offset, Step] : Each.Steps) {
      Stretch.push_back(Step);
      if (!Each.Steps.contains(Offset + 1)) {
        emitAdditions(Builder, Cells, Offset + 1 - std::ssize(Stretch),
                      Stretch);
        Stretch.clear();
      }
    }
  }
  for (const auto &[I, Op] : Called)
    emitCalls(*I, Op);
}

void countBytes(Function &F, const DetailOptions &Options,
                const Exemptions &Exempt, const Barriers &Barriers,
                FunctionAnalysisManager &FAM) {
  ByteCounter Counter(F, Options, Barriers, FAM);
  const TargetLibraryInfo &TLI = FAM.getResult<TargetLibraryAnalysis>(F);
  for (BasicBlock *Block : ReversePostOrderTraversal(&F))
    Counter.plan(*Block, Exempt, TLI);
  Counter.emit();
}

Storage storageInDetail(const Module &M) {
  return M.getNamedValue("__heapprof_pool_alloc") ? Storage::HeapAndArenas
                                                  : Storage::Heap;
}

void requireDetailRuntime(Module &M) {
  // Each is in another member of its archive.
  M.appendModuleInlineAsm(".globl " HEAPPROF_SPILL_FUNCTION
                          ", " HEAPPROF_READ_FUNCTION);
}

} // namespace heapprof
