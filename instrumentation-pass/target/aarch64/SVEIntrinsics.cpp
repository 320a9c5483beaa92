//===- SVEIntrinsics.cpp - What SVE's intrinsics do to memory -------------===//
//
// All loads and stores have their operands in one order:
//
//     any vectors to store, the predicate, the base, any offsets
//
// The elements of the vectors have their size in memory, as extending and
// truncating are separate instructions in the IR. A name, such as
// `ldff1.gather.sxtw.index`, is a mnemonic and then the form of the address.
//
//===----------------------------------------------------------------------===//

#include "instrumentation-pass/analysis/Masks.h"
#include "instrumentation-pass/analysis/Operations.h"
#include "instrumentation-pass/target/aarch64/AArch64Target.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/IntrinsicsAArch64.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace heapprof {

using Form = Operation::Form;
using enum Operation::Effect;

/// A scalable vector is `vscale` quadwords.
constexpr unsigned QuadwordBits = 128;

static Type *predicateType(IRBuilderBase &Builder, unsigned LanesPerQuadword) {
  return ScalableVectorType::get(Builder.getInt1Ty(), LanesPerQuadword);
}

/// Returns the predicate of type \p To that has the bits of \p Predicate.
static Value *reinterpret(IRBuilderBase &Builder, Value *Predicate, Type *To) {
  Type *Full = predicateType(Builder, QuadwordBits / 8);
  if (Predicate->getType() != Full)
    Predicate = Builder.CreateIntrinsic(
        Full, Intrinsic::aarch64_sve_convert_to_svbool, Predicate);
  return To == Full
             ? Predicate
             : Builder.CreateIntrinsic(
                   To, Intrinsic::aarch64_sve_convert_from_svbool, Predicate);
}

/// Returns the even lanes of \p Vector, followed by zeros.
static Value *evenLanes(IRBuilderBase &Builder, Value *Vector) {
  return Builder.CreateIntrinsic(
      Vector->getType(), Intrinsic::aarch64_sve_uzp1,
      {Vector, Constant::getNullValue(Vector->getType())});
}

static Value *readFirstFaultRegister(IRBuilderBase &Builder) {
  return Builder.CreateIntrinsic(predicateType(Builder, QuadwordBits / 8),
                                 Intrinsic::aarch64_sve_rdffr, {});
}

/// Returns `Base + Scale * Offsets`, of which one operand is a vector. That is
/// plain arithmetic, so it may lead from the base to other objects.
static Value *addressesOf(IRBuilderBase &Builder, Value *Base, Value *Offsets,
                          bool AreSigned, uint64_t Scale) {
  const ElementCount Lanes =
      cast<VectorType>(
          (Base->getType()->isVectorTy() ? Base : Offsets)->getType())
          ->getElementCount();
  Type *Words = VectorType::get(Builder.getInt64Ty(), Lanes);
  const auto Widen = [&](Value *V, bool IsSigned) {
    return V->getType()->isVectorTy()
               ? Builder.CreateIntCast(V, Words, IsSigned)
               : Builder.CreateVectorSplat(
                     Lanes,
                     Builder.CreateBitOrPointerCast(V, Builder.getInt64Ty()));
  };
  Value *Start = Widen(Base, /*IsSigned=*/false);
  return Builder.CreateAdd(Start,
                           Builder.CreateMul(Widen(Offsets, AreSigned),
                                             ConstantInt::get(Words, Scale)));
}

/// Adds consecutive vectors, which one predicate-as-counter governs.
static void addCounted(OperationList &List, Operation::Effect Does, Value *Base,
                       Value *Counter, VectorType *Data, unsigned NumVectors) {
  IRBuilderBase &Builder = List.builder();
  for (const unsigned N : seq(NumVectors)) {
    Value *Mask = Builder.CreateIntrinsic(
        Data->getWithNewType(Builder.getInt1Ty()), Intrinsic::aarch64_sve_pext,
        {Counter, Builder.getInt32(N)});
    List.addLanes(Form::Masked, Does, Builder.CreateConstGEP1_64(Data, Base, N),
                  Mask, Data->getScalarSizeInBits());
  }
}

void AArch64Target::describeSVE(IntrinsicInst &Call, StringRef Name,
                                OperationList &List) {
  const bool IsLoad = Name.starts_with("ld");
  if (!IsLoad && !Name.starts_with("st"))
    return;
  IRBuilderBase &Builder = List.builder();
  const Operation::Effect Does = IsLoad ? Read : Write;
  const StringRef Mnemonic = Name.split('.').first;

  Type *First = IsLoad ? Call.getType() : Call.getArgOperand(0)->getType();
  auto *Data = cast<VectorType>(
      First->isStructTy() ? First->getStructElementType(0) : First);
  const unsigned NumStored =
      find_if(Call.args(),
              [&](const Value *Arg) { return Arg->getType() != Data; }) -
      Call.arg_begin();
  const unsigned NumVectors = First->isStructTy()
                                  ? First->getStructNumElements()
                                  : std::max(NumStored, 1U);
  Value *Mask = Call.getArgOperand(NumStored);
  Value *Base = Call.getArgOperand(NumStored + 1);
  if (Name.contains(".pn.")) {
    addCounted(List, Does, Base, Mask, Data, NumVectors);
    return;
  }

  const uint64_t LaneBits =
      Call.getDataLayout().getTypeSizeInBits(Data->getElementType());
  const unsigned LanesPerQuadword = QuadwordBits / LaneBits;
  unsigned LanesPerBoolean = NumVectors;
  bool IsPerQuadword = false;
  if (Mnemonic == "ld1rq" || Mnemonic == "ld1ro") {
    // These replicate one quadword, or two.
    Mask = limitLanes(
        Builder, Mask,
        Builder.getInt64(LanesPerQuadword * (Mnemonic == "ld1ro" ? 2 : 1)));
  } else if (Mnemonic.starts_with("ldff") || Mnemonic.starts_with("ldnf")) {
    List.moveAfter();
    Mask = Builder.CreateAnd(
        Mask,
        reinterpret(Builder, readFirstFaultRegister(Builder), Mask->getType()));
  } else if (Mnemonic.ends_with("q")) {
    // The back end can do little with a vector of one lane for each quadword.
    IsPerQuadword = true;
    Mask = evenLanes(Builder,
                     reinterpret(Builder, Mask, predicateType(Builder, 2)));
    // Those such as `st1wq` move one element of each quadword.
    if (!Mnemonic.ends_with("wq") && !Mnemonic.ends_with("dq"))
      LanesPerBoolean *= LanesPerQuadword;
  }

  if (!Name.contains("gather") && !Name.contains("scatter")) {
    List.addLanes(Form::Masked, Does, Base, Mask, LaneBits, LanesPerBoolean);
    return;
  }
  Value *Addresses = addressesOf(
      Builder, Base, Call.getArgOperand(NumStored + 2), Name.contains("sxtw"),
      Name.ends_with("index") ? LaneBits / 8 : 1);
  if (IsPerQuadword)
    Addresses = evenLanes(Builder, Addresses);
  List.addLanes(
      Form::Scattered, Does,
      Builder.CreateIntToPtr(
          Addresses, Addresses->getType()->getWithNewType(Builder.getPtrTy())),
      Mask, LaneBits, LanesPerBoolean);
}

/// A callee may change the first-fault register, as any system call does.
void AArch64Target::preserveStateAround(CallInst &Call) const {
  const auto IsUsedHere = [&](Intrinsic::ID ID) {
    const Function *Reader =
        Call.getModule()->getFunction(Intrinsic::getName(ID));
    return Reader && any_of(Reader->users(), [&](const User *U) {
             return cast<Instruction>(U)->getFunction() == Call.getFunction();
           });
  };
  if (!IsUsedHere(Intrinsic::aarch64_sve_rdffr) &&
      !IsUsedHere(Intrinsic::aarch64_sve_rdffr_z))
    return;
  IRBuilder<> Builder(&Call);
  Value *Saved = readFirstFaultRegister(Builder);
  Builder.SetInsertPoint(Call.getNextNode());
  Builder.CreateIntrinsic(Builder.getVoidTy(), Intrinsic::aarch64_sve_wrffr,
                          Saved);
}

} // namespace heapprof
