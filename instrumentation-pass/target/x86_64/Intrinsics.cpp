//===- Intrinsics.cpp - What x86 intrinsics do to memory ------------------===//

#include "instrumentation-pass/analysis/Operations.h"
#include "instrumentation-pass/target/x86_64/X86Target.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace heapprof {

using Form = Operation::Form;
using Effect = Operation::Effect;
using enum Operation::Effect;

/// A gather or scatter is plain arithmetic, so unlike a getelementptr it
/// may lead from its base to other objects.
static void addIndexed(OperationList &List, Effect Does, Value *Base,
                       Value *Indices, Value *Scale, Value *Mask,
                       const Value *Data) {
  IRBuilderBase &Builder = List.builder();
  const unsigned Lanes = lanesOf(Indices->getType());
  auto *Wide = FixedVectorType::get(Builder.getInt64Ty(), Lanes);
  Value *Offsets = Builder.CreateMul(
      Builder.CreateSExt(Indices, Wide),
      ConstantInt::get(Wide, cast<ConstantInt>(Scale)->getZExtValue()));
  Value *Start = Builder.CreateVectorSplat(
      Lanes, Builder.CreatePtrToInt(Base, Builder.getInt64Ty()));
  List.addLanes(
      Form::Scattered, Does,
      Builder.CreateIntToPtr(Builder.CreateAdd(Start, Offsets),
                             FixedVectorType::get(Base->getType(), Lanes)),
      Mask, List.laneBitsOf(Data));
}

/// Turns a mask of bits or of sign bits into a vector of \p Lanes booleans.
static Value *toBooleans(IRBuilderBase &Builder, Value *Mask, unsigned Lanes) {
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

// The intrinsics come in families of dozens, which only their names tell apart.
void X86Target::describeIntrinsic(IntrinsicInst &Call,
                                  OperationList &List) const {
  const StringRef Name = Call.getCalledFunction()->getName();
  IRBuilderBase &Builder = List.builder();
  const auto Arg = [&](unsigned N) { return Call.getArgOperand(N); };
  const auto Lanes = [&](unsigned N) { return lanesOf(Arg(N)->getType()); };
  const auto Has = [&](auto... Parts) { return (Name.contains(Parts) || ...); };

  if (!Name.starts_with("llvm.x86.") || Has("gatherpf", "scatterpf"))
    return;
  if (Has(".gather")) {
    addIndexed(List, Read, Arg(1), Arg(2), Arg(4),
               toBooleans(Builder, Arg(3), std::min(Lanes(0), Lanes(2))),
               Arg(0));
  } else if (Has(".scatter")) {
    addIndexed(List, Write, Arg(0), Arg(2), Arg(4),
               toBooleans(Builder, Arg(1), std::min(Lanes(2), Lanes(3))),
               Arg(3));
  } else if (Has(".maskload.", ".maskstore.")) {
    List.addLanes(Form::Masked, Has(".maskload.") ? Read : Write, Arg(0),
                  toBooleans(Builder, Arg(1), Lanes(1)),
                  List.laneBitsOf(Arg(1)));
  } else if (Has(".maskmov")) {
    const unsigned Bytes = Arg(1)->getType()->getPrimitiveSizeInBits() / 8;
    Value *Mask = Builder.CreateBitCast(
        Arg(1), FixedVectorType::get(Builder.getInt8Ty(), Bytes));
    List.addLanes(Form::Masked, Write, Arg(2), toBooleans(Builder, Mask, Bytes),
                  8);
  } else if (Has(".pmov") && Has(".mem.")) {
    // In `pmov.qw.mem`, w is the size of a stored element.
    const uint64_t Bits = StringSwitch<uint64_t>(Name.split(".mem.").first)
                              .EndsWith("d", 32)
                              .EndsWith("w", 16)
                              .Default(8);
    List.addLanes(Form::Masked, Write, Arg(0),
                  toBooleans(Builder, Arg(2), Lanes(1)), Bits);
  } else if (Has(".ldu.dq", "movrs", ".vcvtnee", ".vcvtneo")) {
    List.addValue(Read, Arg(0), Call.getType());
  } else if (Has(".vbcstne")) {
    List.addScalar(Read, Arg(0), Builder.getInt16Ty());
  } else if (Has(".movnt", ".directstore")) {
    List.addScalar(Write, Arg(0), Arg(1)->getType());
  } else if (Has(".cmpccxadd", ".aadd", ".aand", ".aor", ".axor")) {
    List.addScalar(ReadWrite, Arg(0), Arg(1)->getType());
  } else if (Has(".movdir64b")) {
    List.addBlock(Write, Arg(0), Builder.getInt64(64));
    List.addBlock(Read, Arg(1), Builder.getInt64(64));
  }
}

} // namespace heapprof
