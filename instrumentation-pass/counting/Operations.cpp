//===- Operations.cpp - What an instruction does to memory ----------------===//

#include "instrumentation-pass/counting/Operations.h"
#include "format/Shadow.h"
#include "instrumentation-pass/counting/BlockOperations.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Analysis/InstSimplifyFolder.h"
#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace heapprof {

using Form = Operation::Form;
using Effect = Operation::Effect;
using enum Operation::Effect;

unsigned lanesOf(const Type *T) {
  const auto *Vector = dyn_cast<FixedVectorType>(T);
  return Vector ? Vector->getNumElements() : 1;
}

namespace {

/// Appends the operations of one instruction to a list.
class Describer {
public:
  Describer(Instruction &I, SmallVectorImpl<Operation> &Found)
      : I(I), Layout(I.getDataLayout()), Found(Found),
        Builder(I.getContext(), InstSimplifyFolder(Layout)) {
    Builder.SetInsertPoint(&I);
  }

  void describe(const TargetLibraryInfo &TLI);

private:
  void describeCall(CallBase &Call, const TargetLibraryInfo &TLI);
  void describeIntrinsic(IntrinsicInst &Call);
  void describeX86Intrinsic(IntrinsicInst &Call, StringRef Name);

  void addValue(Effect Does, Value *Pointer, Type *T);
  void addScalar(Effect Does, Value *Pointer, Type *T);
  void addBlock(Effect Does, Value *Pointer, Value *Bytes);
  void addLanes(Form Shape, Effect Does, Value *Pointer, Value *Mask,
                uint64_t LaneBits) {
    Found.push_back({Shape, Does, Pointer, Mask, LaneBits});
  }
  void addIndexed(Effect Does, Value *Base, Value *Indices, Value *Scale,
                  Value *Mask, const Value *Data);

  Value *x86Mask(Value *Mask, unsigned Lanes);
  uint64_t laneBitsOf(const Value *Vector) const {
    return Layout.getTypeSizeInBits(Vector->getType()->getScalarType());
  }

  Instruction &I;
  const DataLayout &Layout;
  SmallVectorImpl<Operation> &Found;
  IRBuilder<InstSimplifyFolder> Builder;
};

} // namespace

void Describer::addScalar(Effect Does, Value *Pointer, Type *T) {
  const uint64_t Bytes = Layout.getTypeStoreSize(T);
  Found.push_back(
      {Form::Contiguous, Does, Pointer, Builder.getInt64(Bytes), 8 * Bytes, 1});
}

void Describer::addValue(Effect Does, Value *Pointer, Type *T) {
  if (T->isVectorTy())
    Found.push_back({Form::Contiguous, Does, Pointer,
                     Builder.getInt64(Layout.getTypeStoreSize(T)),
                     Layout.getTypeSizeInBits(T->getScalarType()), lanesOf(T)});
  else
    addScalar(Does, Pointer, T);
}

void Describer::addBlock(Effect Does, Value *Pointer, Value *Bytes) {
  constexpr uint64_t Unit = 8;
  static_assert(shadow::blockAccesses(Unit) == 1 &&
                shadow::blockAccesses(Unit + 1) == 2);
  const auto *Known = dyn_cast<ConstantInt>(Bytes);
  Found.push_back({Form::Contiguous, Does, Pointer, Bytes, 8 * Unit,
                   Known ? shadow::blockAccesses(Known->getZExtValue()) : 0});
}

/// An x86 gather or scatter is plain arithmetic, so unlike a getelementptr it
/// may lead from its base to other objects.
void Describer::addIndexed(Effect Does, Value *Base, Value *Indices,
                           Value *Scale, Value *Mask, const Value *Data) {
  const unsigned Lanes = lanesOf(Indices->getType());
  auto *Wide = FixedVectorType::get(Builder.getInt64Ty(), Lanes);
  Value *Offsets = Builder.CreateMul(
      Builder.CreateSExt(Indices, Wide),
      ConstantInt::get(Wide, cast<ConstantInt>(Scale)->getZExtValue()));
  Value *Start = Builder.CreateVectorSplat(
      Lanes, Builder.CreatePtrToInt(Base, Builder.getInt64Ty()));
  addLanes(Form::Scattered, Does,
           Builder.CreateIntToPtr(Builder.CreateAdd(Start, Offsets),
                                  FixedVectorType::get(Base->getType(), Lanes)),
           Mask, laneBitsOf(Data));
}

/// Turns a mask of bits or of sign bits into a vector of \p Lanes booleans.
Value *Describer::x86Mask(Value *Mask, unsigned Lanes) {
  if (auto *Vector = dyn_cast<VectorType>(Mask->getType()))
    Mask = Builder.CreateIsNeg(
        Builder.CreateBitCast(Mask, VectorType::getInteger(Vector)));
  else
    Mask = Builder.CreateBitCast(
        Mask, FixedVectorType::get(Builder.getInt1Ty(),
                                   Mask->getType()->getIntegerBitWidth()));
  return Builder.CreateShuffleVector(
      Mask, createSequentialMask(0, Lanes, /*NumUndefs=*/0));
}

// These come in families of dozens, which only their names tell apart.
void Describer::describeX86Intrinsic(IntrinsicInst &Call, StringRef Name) {
  const auto Arg = [&](unsigned N) { return Call.getArgOperand(N); };
  const auto Lanes = [&](unsigned N) { return lanesOf(Arg(N)->getType()); };
  const auto Has = [&](auto... Parts) { return (Name.contains(Parts) || ...); };

  if (Has("gatherpf", "scatterpf"))
    return;
  if (Has(".gather")) {
    addIndexed(Read, Arg(1), Arg(2), Arg(4),
               x86Mask(Arg(3), std::min(Lanes(0), Lanes(2))), Arg(0));
  } else if (Has(".scatter")) {
    addIndexed(Write, Arg(0), Arg(2), Arg(4),
               x86Mask(Arg(1), std::min(Lanes(2), Lanes(3))), Arg(3));
  } else if (Has(".maskload.", ".maskstore.")) {
    addLanes(Form::Masked, Has(".maskload.") ? Read : Write, Arg(0),
             x86Mask(Arg(1), Lanes(1)), laneBitsOf(Arg(1)));
  } else if (Has(".maskmov")) {
    const unsigned Bytes = Arg(1)->getType()->getPrimitiveSizeInBits() / 8;
    Value *Mask = Builder.CreateBitCast(
        Arg(1), FixedVectorType::get(Builder.getInt8Ty(), Bytes));
    addLanes(Form::Masked, Write, Arg(2), x86Mask(Mask, Bytes), 8);
  } else if (Has(".pmov") && Has(".mem.")) {
    // In `pmov.qw.mem`, w is the size of a stored element.
    const uint64_t Bits = StringSwitch<uint64_t>(Name.split(".mem.").first)
                              .EndsWith("d", 32)
                              .EndsWith("w", 16)
                              .Default(8);
    addLanes(Form::Masked, Write, Arg(0), x86Mask(Arg(2), Lanes(1)), Bits);
  } else if (Has(".ldu.dq", "movrs", ".vcvtnee", ".vcvtneo")) {
    addValue(Read, Arg(0), Call.getType());
  } else if (Has(".vbcstne")) {
    addScalar(Read, Arg(0), Builder.getInt16Ty());
  } else if (Has(".movnt", ".directstore")) {
    addScalar(Write, Arg(0), Arg(1)->getType());
  } else if (Has(".cmpccxadd", ".aadd", ".aand", ".aor", ".axor")) {
    addScalar(Update, Arg(0), Arg(1)->getType());
  } else if (Has(".movdir64b")) {
    addBlock(Write, Arg(0), Builder.getInt64(64));
    addBlock(Read, Arg(1), Builder.getInt64(64));
  }
}

void Describer::describeIntrinsic(IntrinsicInst &Call) {
  const auto Arg = [&](unsigned N) { return Call.getArgOperand(N); };
  const auto Load = [&](Form Shape) {
    addLanes(Shape, Read, Arg(0), Arg(1), laneBitsOf(&Call));
  };
  const auto Store = [&](Form Shape) {
    addLanes(Shape, Write, Arg(1), Arg(2), laneBitsOf(Arg(0)));
  };

  switch (Call.getIntrinsicID()) {
  case Intrinsic::masked_load:
    Load(Form::Masked);
    break;
  case Intrinsic::masked_store:
    Store(Form::Masked);
    break;
  case Intrinsic::masked_expandload:
    Load(Form::Packed);
    break;
  case Intrinsic::masked_compressstore:
    Store(Form::Packed);
    break;
  case Intrinsic::masked_gather:
    Load(Form::Scattered);
    break;
  case Intrinsic::masked_scatter:
    Store(Form::Scattered);
    break;
  default:
    if (const StringRef Name = Call.getCalledFunction()->getName();
        Name.starts_with("llvm.x86."))
      describeX86Intrinsic(Call, Name);
  }
}

void Describer::describeCall(CallBase &Call, const TargetLibraryInfo &TLI) {
  if (const auto Block = asInlineBlockOperation(Call, TLI)) {
    for (const auto [N, Operand] : enumerate(Block->Operands))
      addBlock(N == 0 && isa<MemIntrinsic>(Call) ? Write : Read, Operand,
               Block->Length);
  } else if (auto *Intrinsic = dyn_cast<IntrinsicInst>(&Call)) {
    describeIntrinsic(*Intrinsic);
  } else {
    // The back end never copies an argument with a call to memcpy.
    for (const unsigned N : seq(Call.arg_size()))
      if (Call.isByValArgument(N))
        addBlock(Read, Call.getArgOperand(N),
                 Builder.getInt64(
                     Layout.getTypeAllocSize(Call.getParamByValType(N))));
  }
}

void Describer::describe(const TargetLibraryInfo &TLI) {
  if (isa<LoadInst, StoreInst>(I))
    addValue(isa<LoadInst>(I) ? Read : Write, getLoadStorePointerOperand(&I),
             getLoadStoreType(&I));
  else if (isa<AtomicRMWInst, AtomicCmpXchgInst>(I))
    addScalar(Update, I.getOperand(0), I.getOperand(1)->getType());
  else if (auto *Call = dyn_cast<CallBase>(&I))
    describeCall(*Call, TLI);
}

SmallVector<Operation, 2> operationsOf(Instruction &I,
                                       const TargetLibraryInfo &TLI) {
  SmallVector<Operation, 2> Found;
  if (isa<CallBase>(I) || I.mayReadOrWriteMemory())
    Describer(I, Found).describe(TLI);
  return Found;
}

} // namespace heapprof
