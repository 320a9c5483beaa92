//===- Sweeps.cpp - Counts a loop's accesses after it ---------------------===//

#include "instrumentation-pass/detail/Sweeps.h"
#include "compat/LLVMVersions.h"
#include "instrumentation-pass/analysis/Pointers.h"
#include "instrumentation-pass/detail/Lookups.h"
#include "instrumentation-pass/detail/PendingRange.h"
#include "instrumentation-pass/detail/RuntimeCalls.h"
#include "instrumentation-pass/target/Target.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/IR/Dominators.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/ScalarEvolutionExpander.h"

#include <map>

using namespace llvm;

namespace heapprof {

// A call is cheaper than inline updates once a sweep reaches either of these.
constexpr uint64_t MinIterations = 16;
constexpr uint64_t MinBytes = 128;

/// How many streams an access tries to join, the latest first.
constexpr size_t MaxCandidates = 16;

namespace {

/// Accesses of one kind that keep their distance from each other.
struct Stream {
  detail::Plane Which;
  uint64_t LaneBytes;
  int64_t Stride;
  const SCEV *Start;
  /// By offset from Start.
  std::multimap<int64_t, const ByteAccess *> Members;
};

/// The members of a stream that make up one sweep.
struct Tile {
  const Stream *Source;
  int64_t Offset;
  uint64_t Bytes;
  SmallVector<const ByteAccess *, 4> Members;
};

} // namespace

/// Whether the runtime has a fast way to count a range of such accesses.
static bool hasRegularLanes(const ByteAccess &A) {
  return isPowerOf2_64(A.LaneBytes) && A.LaneBytes <= 8 &&
         A.Bytes % A.LaneBytes == 0;
}

/// Returns the first address, and the distance to the next iteration's.
static std::optional<std::pair<const SCEV *, int64_t>>
motionOf(Value *Address, const Loop &L, ScalarEvolution &SE) {
  const SCEV *Place = SE.getSCEV(Address);
  if (SE.isLoopInvariant(Place, &L))
    return {{Place, 0}};
  const auto *Moving = dyn_cast<SCEVAddRecExpr>(Place);
  const auto *Stride = Moving && Moving->isAffine() && Moving->getLoop() == &L
                           ? dyn_cast<SCEVConstant>(Moving->getOperand(1))
                           : nullptr;
  if (!Stride || !Stride->getAPInt().isSignedIntN(32))
    return std::nullopt;
  return {{Moving->getStart(), Stride->getAPInt().getSExtValue()}};
}

static void join(SmallVectorImpl<Stream> &Streams, const Stream &New,
                 const ByteAccess *Member, ScalarEvolution &SE) {
  for (Stream &Each :
       reverse(MutableArrayRef(Streams).take_back(MaxCandidates))) {
    if (Each.Which != New.Which || Each.LaneBytes != New.LaneBytes ||
        Each.Stride != New.Stride)
      continue;
    if (const auto Offset = SE.computeConstantDifference(New.Start, Each.Start);
        Offset && Offset->isSignedIntN(32)) {
      Each.Members.emplace(Offset->getSExtValue(), Member);
      return;
    }
  }
  Streams.emplace_back(New).Members.emplace(0, Member);
}

/// Lays members end to end, from the lowest on, until they fill a stride.
static void findTiles(const Stream &Source, SmallVectorImpl<Tile> &Tiles) {
  const uint64_t Wanted = std::abs(Source.Stride);
  for (auto Left = Source.Members; !Left.empty();) {
    Tile New = {&Source, Left.begin()->first, 0, {}};
    auto Next = Left.begin();
    do {
      New.Members.push_back(Next->second);
      New.Bytes += Next->second->Bytes;
      Left.erase(Next);
      Next = Left.find(New.Offset + static_cast<int64_t>(New.Bytes));
    } while (New.Bytes < Wanted && Next != Left.end());
    if (New.Bytes == Wanted || Wanted == 0)
      Tiles.push_back(std::move(New));
  }
}

/// Returns nothing unless \p L has one way in, and exits only at its latch.
static std::optional<SweptLoop::Exit> exitOf(const Loop &L) {
  BasicBlock *Block = L.getLoopLatch();
  const BasicBlock *Predecessor = L.getLoopPredecessor();
  if (!Block || Block != L.getExitingBlock() || !Predecessor ||
      !isa<BranchInst>(Predecessor->getTerminator()))
    return std::nullopt;
  auto *Latch = dyn_cast<BranchInst>(Block->getTerminator());
  if (!Latch)
    return std::nullopt;
  return {{Latch, L.contains(Latch->getSuccessor(0)) ? 1U : 0U}};
}

/// Returns the end of a new block that runs when the loop ends.
static Instruction *makeRoomAfter(SweptLoop::Exit Out) {
  return SplitEdge(Out.Latch->getParent(),
                   Out.Latch->getSuccessor(Out.Successor))
      ->getTerminator();
}

/// Only then may two ranges that touch be joined. They might otherwise lie in
/// neighbouring objects.
static bool staysInOneObject(const SCEV *Address, const Loop &L,
                             ScalarEvolution &SE) {
  const auto *Base = dyn_cast<SCEVUnknown>(SE.getPointerBase(Address));
  return Base && L.isLoopInvariant(Base->getValue()) &&
         !isIntegerBase(Base->getValue());
}

/// Returns the trip count of \p L, or null if it is not known on entry.
static const SCEV *iterationsOf(const Loop &L, ScalarEvolution &SE) {
  const SCEV *Repeats = SE.getBackedgeTakenCount(&L);
  if (isa<SCEVCouldNotCompute>(Repeats) ||
      SE.getTypeSizeInBits(Repeats->getType()) > 64)
    return nullptr;
  Type *Word = Type::getInt64Ty(SE.getContext());
  return SE.getAddExpr(SE.getNoopOrZeroExtend(Repeats, Word), SE.getOne(Word));
}

/// Groups the accesses that every iteration makes at a fixed stride.
static SmallVector<Stream> findStreams(const Loop &L,
                                       ArrayRef<ByteAccess *> Accesses,
                                       const DominatorTree &Dominators,
                                       const SCEVExpander &Expander,
                                       ScalarEvolution &SE) {
  const Instruction *BeforeLoop = L.getLoopPredecessor()->getTerminator();
  SmallVector<Stream> Streams;
  for (const ByteAccess *A : Accesses) {
    if (!hasRegularLanes(*A) ||
        !Dominators.dominates(A->At->getParent(), L.getLoopLatch()))
      continue;
    if (const auto Motion = motionOf(A->Address, L, SE);
        Motion && Expander.isSafeToExpandAt(Motion->first, BeforeLoop))
      join(Streams, {A->Which, A->LaneBytes, Motion->second, Motion->first, {}},
           A, SE);
  }
  return Streams;
}

std::optional<SweptLoop> SweptLoop::plan(
    const Loop &L, const Loop *Outer, ArrayRef<ByteAccess *> Accesses,
    SmallPtrSetImpl<const ByteAccess *> &Taken, FunctionAnalysisManager &FAM) {
  Function &F = *L.getHeader()->getParent();
  auto &SE = FAM.getResult<ScalarEvolutionAnalysis>(F);
  const std::optional<Exit> Out = exitOf(L);
  const SCEV *Iterations = Out ? iterationsOf(L, SE) : nullptr;
  if (!Out || !Iterations)
    return std::nullopt;
  Instruction *BeforeLoop = L.getLoopPredecessor()->getTerminator();
  auto Expander = compat::makeExpander<SCEVExpander>(SE, "heapprof.sweep");
  if (!Expander.isSafeToExpandAt(Iterations, BeforeLoop))
    return std::nullopt;

  const SmallVector<Stream> Streams = findStreams(
      L, Accesses, FAM.getResult<DominatorTreeAnalysis>(F), Expander, SE);
  SmallVector<Tile> Tiles;
  for (const Stream &Each : Streams)
    findTiles(Each, Tiles);

  uint64_t MinTrips = MinIterations;
  for (const Tile &Each : Tiles)
    MinTrips = std::min(MinTrips, divideCeil(MinBytes, Each.Bytes));
  const unsigned MaxTrips = SE.getSmallConstantMaxTripCount(&L);
  if (Tiles.empty() || (MaxTrips != 0 && MaxTrips < MinTrips))
    return std::nullopt;

  SweptLoop Result;
  Result.OwnExit = *Out;
  const std::optional<Exit> OuterOut = Outer ? exitOf(*Outer) : std::nullopt;
  Result.Iterations = Expander.expandCodeFor(Iterations, nullptr, BeforeLoop);
  IRBuilder<> Builder(BeforeLoop);
  Result.IsShort = Builder.CreateICmpULT(
      Result.Iterations, Builder.getInt64(MinTrips), "heapprof.short");
  for (const Tile &Each : Tiles) {
    const Stream &Source = *Each.Source;
    const SCEV *Start = SE.getAddExpr(
        Source.Start, SE.getConstant(Builder.getInt64(Each.Offset)));
    AllocaInst *Pending = nullptr;
    if (OuterOut && Source.Stride != 0 && staysInOneObject(Start, *Outer, SE)) {
      Pending =
          PendingRange::create(Outer->getLoopPredecessor()->getTerminator());
      Result.OuterExit = OuterOut;
    }
    Result.Sweeps.push_back({Source.Which, Source.LaneBytes,
                             Expander.expandCodeFor(Start, nullptr, BeforeLoop),
                             Source.Stride, Each.Bytes, Pending});
    Taken.insert(Each.Members.begin(), Each.Members.end());
  }

  std::vector<ByteAccess> InOrder;
  for (const ByteAccess *A : Accesses)
    if (Taken.contains(A))
      InOrder.push_back(*A);
  Result.Groups = formGroups(InOrder, &SE);
  // The others dominate it, since all of them dominate the latch.
  Result.Last = InOrder.back().At;
  return Result;
}

void SweptLoop::countSweeps(IRBuilderBase &Builder) const {
  for (const Sweep &Each : Sweeps) {
    Value *Bytes = Builder.getInt64(Each.Bytes);
    if (Each.Stride == 0) {
      emitRangeCall(Builder, Each.Which, Each.Start, Bytes, Each.LaneBytes,
                    Iterations);
      continue;
    }
    Value *Total = Builder.CreateMul(Iterations, Bytes);
    Value *Lowest =
        Each.Stride > 0
            ? Each.Start
            : Builder.CreatePtrAdd(Each.Start, Builder.CreateSub(Bytes, Total));
    if (Each.Pending)
      PendingRange(Each.Pending, Each.Which, Each.LaneBytes)
          .add(Builder, Lowest, Total);
    else
      emitRangeCall(Builder, Each.Which, Lowest, Total, Each.LaneBytes);
  }
}

void SweptLoop::emit() const {
  Instruction *AfterLoop = makeRoomAfter(OwnExit);
  if (IsShort != ConstantInt::getFalse(IsShort->getContext())) {
    AfterLoop = SplitBlockAndInsertIfElse(IsShort, AfterLoop->getIterator(),
                                          /*Unreachable=*/false);
    IRBuilder<> Builder(SplitBlockAndInsertIfThen(IsShort, Last->getIterator(),
                                                  /*Unreachable=*/false));
    for (const Group &Each : Groups)
      Target::of(Builder).emitCellUpdate(
          Builder, Each.Which, emitLookup(Builder, Each.Which, Each.Base),
          Each.Base, Each.Added);
  }
  IRBuilder<> Builder(AfterLoop);
  Builder.SetCurrentDebugLocation(OwnExit.Latch->getDebugLoc());
  countSweeps(Builder);

  if (!OuterExit)
    return;
  Builder.SetInsertPoint(makeRoomAfter(*OuterExit));
  Builder.SetCurrentDebugLocation(OuterExit->Latch->getDebugLoc());
  for (const Sweep &Each : Sweeps)
    if (Each.Pending)
      PendingRange(Each.Pending, Each.Which, Each.LaneBytes).flush(Builder);
}

} // namespace heapprof
