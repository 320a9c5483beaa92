//===- BlockOperations.cpp - Copies, fills and comparisons ----------------===//

#include "instrumentation-pass/counting/BlockOperations.h"
#include "instrumentation-pass/analysis/Operations.h"
#include "instrumentation-pass/counting/Selection.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

#include <bit>

using namespace llvm;

namespace heapprof {

namespace {
/// A part of a block that fits in a register.
struct Chunk {
  uint64_t Offset;
  Value *Contents;
};
} // namespace

/// Loads a block in chunks of one size, of which the last two may overlap.
static SmallVector<Chunk> loadChunks(IRBuilder<> &Builder, Value *Block,
                                     uint64_t Length, uint64_t MaxSize,
                                     bool Volatile) {
  SmallVector<Chunk> Chunks;
  const uint64_t Size = std::min(std::bit_floor(Length), MaxSize);
  for (uint64_t Next = 0; Next < Length; Next += Size) {
    const uint64_t Offset = std::min(Next, Length - Size);
    Type *ChunkType = Builder.getIntNTy(8 * Size);
    if (Size > sizeof(uint64_t))
      ChunkType =
          FixedVectorType::get(Builder.getInt64Ty(), Size / sizeof(uint64_t));
    Value *Address = Builder.CreatePtrAdd(Block, Builder.getInt64(Offset));
    Chunks.push_back({Offset, Builder.CreateAlignedLoad(ChunkType, Address,
                                                        Align(1), Volatile)});
  }
  return Chunks;
}

static void expandMove(MemMoveInst &Move, uint64_t Length) {
  IRBuilder<> Builder(&Move);
  for (const auto [Offset, Contents] :
       loadChunks(Builder, Move.getRawSource(), Length, /*MaxSize=*/16,
                  Move.isVolatile()))
    Builder.CreateAlignedStore(
        Contents,
        Builder.CreatePtrAdd(Move.getRawDest(), Builder.getInt64(Offset)),
        Align(1), Move.isVolatile());
  Move.eraseFromParent();
}

static void expandEqualityTest(CallBase &Call, uint64_t Length) {
  IRBuilder<> Builder(&Call);
  const auto Load = [&](unsigned Operand) {
    return loadChunks(Builder, Call.getArgOperand(Operand), Length,
                      sizeof(uint64_t), /*Volatile=*/false);
  };
  const SmallVector<Chunk> Left = Load(0);
  const SmallVector<Chunk> Right = Load(1);
  Value *Differs = Builder.getFalse();
  for (const auto &[L, R] : zip_equal(Left, Right))
    Differs =
        Builder.CreateOr(Builder.CreateICmpNE(L.Contents, R.Contents), Differs);
  Call.replaceAllUsesWith(Builder.CreateZExt(Differs, Call.getType()));
  Call.eraseFromParent();
}

static void forceInline(CallBase &Call, uint64_t Length) {
  if (!isa<MemIntrinsic>(Call)) {
    expandEqualityTest(Call, Length);
  } else if (auto *Move = dyn_cast<MemMoveInst>(&Call)) {
    expandMove(*Move, Length);
  } else {
    SmallVector<Type *, 3> Overloads;
    Intrinsic::getIntrinsicSignature(Call.getCalledFunction(), Overloads);
    const Intrinsic::ID Inline = isa<MemSetInst>(Call)
                                     ? Intrinsic::memset_inline
                                     : Intrinsic::memcpy_inline;
    Call.setCalledFunction(Call.getModule()->getOrInsertFunction(
        Intrinsic::getName(Inline, Overloads, Call.getModule()),
        Call.getFunctionType()));
  }
}

static void forceCall(MemIntrinsic &Memory) {
  IRBuilder<> Builder(&Memory);
  StringRef Name = isa<MemMoveInst>(Memory) ? "memmove" : "memcpy";
  Value *Source = Memory.getArgOperand(1);
  if (isa<MemSetInst>(Memory)) {
    Name = "memset";
    Source = Builder.CreateZExt(Source, Builder.getInt32Ty());
  }
  const FunctionCallee Callee = Memory.getModule()->getOrInsertFunction(
      Name, Builder.getPtrTy(), Builder.getPtrTy(), Source->getType(),
      Builder.getInt64Ty());
  CallInst *Call = Builder.CreateCall(
      Callee, {Memory.getRawDest(), Source,
               Builder.CreateZExt(Memory.getLength(), Builder.getInt64Ty())});
  Call->addFnAttr(Attribute::NoBuiltin);
  Call->setDoesNotThrow();
  Call->setOnlyAccessesArgMemory();
  Memory.eraseFromParent();
}

static void lower(CallBase &Call, Storage Where, const TargetLibraryInfo &TLI) {
  // A call on blocks outside the heap adds to no object's count.
  if (none_of(Call.args(), [&](const Value *Arg) {
        return Arg->getType()->isPointerTy() && mayPointInto(Where, Arg);
      }))
    return;

  if (const auto Block = asInlineBlockOperation(Call, TLI)) {
    if (Block->MayBecomeCall)
      forceInline(Call, cast<ConstantInt>(Block->Length)->getZExtValue());
  } else if (auto *Memory = dyn_cast<MemIntrinsic>(&Call)) {
    forceCall(*Memory);
  } else {
    Call.addFnAttr(Attribute::NoBuiltin);
  }
}

void lowerBlockOperations(Function &F, Storage Where, const Exemptions &Exempt,
                          const TargetLibraryInfo &TLI) {
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    auto *Call = dyn_cast<CallBase>(&I);
    if (!Call || Exempt.contains(I))
      continue;
    LibFunc Callee = NotLibFunc;
    if (isa<MemIntrinsic>(Call) ||
        (TLI.getLibFunc(*Call, Callee) && TLI.hasOptimizedCodeGen(Callee)))
      lower(*Call, Where, TLI);
  }
  // The back end would turn chains of counted comparisons into calls.
  F.addFnAttr("no-builtin-memcmp");
}

} // namespace heapprof
