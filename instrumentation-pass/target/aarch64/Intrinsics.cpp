//===- Intrinsics.cpp - What AArch64 intrinsics do to memory --------------===//

#include "instrumentation-pass/analysis/Operations.h"
#include "instrumentation-pass/target/aarch64/AArch64Target.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/IntrinsicsAArch64.h"

using namespace llvm;

namespace heapprof {

using enum Operation::Effect;

/// \p Name is such as `ld1x2`, `ld3r` or `st4lane`. Each of them moves up to
/// four vectors, or one element of each, and has its pointer last.
static void describeNEON(IntrinsicInst &Call, StringRef Name,
                         OperationList &List) {
  const bool IsLoad = Name.starts_with("ld");
  if (!IsLoad && !Name.starts_with("st"))
    return;
  const Type *Vector = IsLoad ? Call.getType()->getStructElementType(0)
                              : Call.getArgOperand(0)->getType();
  const bool IsOneEach = Name.consume_back("lane") || Name.consume_back("r");
  const unsigned NumVectors = Name.back() - '0';
  List.addValue(
      IsLoad ? Read : Write, Call.getArgOperand(Call.arg_size() - 1),
      FixedVectorType::get(Vector->getScalarType(),
                           NumVectors * (IsOneEach ? 1 : lanesOf(Vector))));
}

/// A store between an exclusive load and its store could make the latter fail
/// for ever. But the load is a barrier, and so is counted beforehand. The store
/// is counted afterwards, if it has happened.
static void describeExclusiveStore(IntrinsicInst &Call, Type *Stored,
                                   OperationList &List) {
  // This keeps the tick of a copied region from coming just before it.
  Call.setCannotDuplicate();
  List.moveAfter();
  IRBuilderBase &Builder = List.builder();
  List.addLanes(Operation::Form::Packed, Write,
                Call.getArgOperand(Call.arg_size() - 1),
                Builder.CreateVectorSplat(1, Builder.CreateIsNull(&Call)),
                Call.getDataLayout().getTypeStoreSizeInBits(Stored));
}

void AArch64Target::describeIntrinsic(IntrinsicInst &Call,
                                      OperationList &List) const {
  IRBuilderBase &Builder = List.builder();
  const auto Arg = [&](unsigned N) { return Call.getArgOperand(N); };
  switch (Call.getIntrinsicID()) {
  case Intrinsic::aarch64_ldxr:
  case Intrinsic::aarch64_ldaxr:
    List.addScalar(Read, Arg(0), Call.getParamElementType(0));
    break;
  case Intrinsic::aarch64_ldxp:
  case Intrinsic::aarch64_ldaxp:
    List.addScalar(Read, Arg(0), Builder.getInt128Ty());
    break;
  case Intrinsic::aarch64_stxr:
  case Intrinsic::aarch64_stlxr:
    describeExclusiveStore(Call, Call.getParamElementType(1), List);
    break;
  case Intrinsic::aarch64_stxp:
  case Intrinsic::aarch64_stlxp:
    describeExclusiveStore(Call, Builder.getInt128Ty(), List);
    break;
  case Intrinsic::aarch64_ld64b:
    List.addBlock(Read, Arg(0), Builder.getInt64(64));
    break;
  case Intrinsic::aarch64_st64b:
  case Intrinsic::aarch64_st64bv:
  case Intrinsic::aarch64_st64bv0:
    List.addBlock(Write, Arg(0), Builder.getInt64(64));
    break;
  case Intrinsic::aarch64_stgp:
    List.addBlock(Write, Arg(0), Builder.getInt64(16));
    break;
  case Intrinsic::aarch64_settag_zero:
  case Intrinsic::aarch64_mops_memset_tag:
    List.addBlock(Write, Arg(0), Arg(Call.arg_size() - 1));
    break;
  default:
    // The rest come in families, which only their names tell apart.
    StringRef Name = Intrinsic::getBaseName(Call.getIntrinsicID());
    if (Name.consume_front("llvm.aarch64.neon."))
      describeNEON(Call, Name, List);
    else if (Name.consume_front("llvm.aarch64.sve."))
      describeSVE(Call, Name, List);
    break;
  }
}

} // namespace heapprof
