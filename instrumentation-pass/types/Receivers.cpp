//===- Receivers.cpp - Where a call's result goes -------------------------===//

#include "instrumentation-pass/types/Receivers.h"
#include "instrumentation-pass/types/DebugTypes.h"
#include "llvm/IR/GetElementPtrTypeIterator.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Operator.h"

using namespace llvm;

namespace heapprof::types {

constexpr unsigned MaxDepth = 12;

/// Descends from \p T to the outermost object at \p Offset that is \p Wanted.
/// Gives up where members overlap.
static const DIType *narrow(const DIType *T, uint64_t Offset,
                            function_ref<bool(const DIType *)> Wanted) {
  while (T && (Offset != 0 || !Wanted(T))) {
    if (const DICompositeType *Array = asArray(T)) {
      T = Array->getBaseType();
      Offset %= std::max<uint64_t>(sizeOf(T), 1);
      continue;
    }
    const DIDerivedType *Found = nullptr;
    for (const DIDerivedType *Part : partsOf(T)) {
      const DIType *Inner = Part->getBaseType();
      const uint64_t Begin = Part->getOffsetInBits() / 8;
      const bool IsUnbounded = asArray(Inner) && !sizeOf(Inner);
      if (Part->isVirtual() || Offset < Begin ||
          (Offset - Begin >= sizeOf(Inner) && !IsUnbounded) ||
          (asRecord(Inner) && partsOf(Inner).empty()))
        continue;
      if (std::exchange(Found, Part))
        return nullptr;
    }
    if (!Found)
      return nullptr;
    T = Found->getBaseType();
    Offset -= Found->getOffsetInBits() / 8;
  }
  return T;
}

bool startsWith(const DIType *Outer, const DIType *Inner) {
  return narrow(Outer, 0, [&](const DIType *T) {
    return canonical(T) == canonical(Inner);
  });
}

/// What the pointer at the start of \p T points to.
static const DIType *firstPointee(const DIType *T) {
  return pointeeOf(narrow(T, 0, asPointer));
}

const DIType *returnedPointee(const Function &F) {
  const DISubprogram *Subprogram = F.getSubprogram();
  const DISubroutineType *Type = Subprogram ? Subprogram->getType() : nullptr;
  return Type && Type->getTypeArray().size()
             ? pointeeOf(Type->getTypeArray()[0])
             : nullptr;
}

Receivers::Receivers(const Function &F) : F(F) {
  for (const Instruction &I : instructions(F))
    for (const DbgVariableRecord &Record : filterDbgVars(I.getDbgRecordRange()))
      if (Record.getType() != DbgVariableRecord::LocationType::Value &&
          !Record.getExpression()->getNumElements())
        Variables[Record.getAddress()] = Record.getVariable()->getType();
}

const DIType *Receivers::typeAt(const GEPOperator &GEP, unsigned Depth) const {
  const DataLayout &DL = F.getDataLayout();
  const auto Narrow = [&](const DIType *Outer, uint64_t Offset, Type *Wanted) {
    return narrow(Outer, Offset, [&](const DIType *T) {
      return sizeOf(T) == DL.getTypeAllocSize(Wanted).getKnownMinValue();
    });
  };
  // All elements of an array are alike, so only fields make an offset.
  uint64_t Offset = 0;
  for (auto It = gep_type_begin(GEP); It != gep_type_end(GEP); ++It)
    if (StructType *Struct = It.getStructTypeOrNull())
      Offset += DL.getStructLayout(Struct)->getElementOffset(
          cast<Constant>(It.getOperand())->getUniqueInteger().getZExtValue());
  const DIType *Source = Narrow(typeAt(GEP.getPointerOperand(), Depth + 1), 0,
                                GEP.getSourceElementType());
  return Narrow(Source, Offset, GEP.getResultElementType());
}

const DIType *Receivers::typeAt(const Value *Address, unsigned Depth) const {
  if (Depth > MaxDepth)
    return nullptr;
  if (const auto *GEP = dyn_cast<GEPOperator>(Address))
    return typeAt(*GEP, Depth);
  if (const auto *Load = dyn_cast<LoadInst>(Address))
    return firstPointee(typeAt(Load->getPointerOperand(), Depth + 1));
  if (const auto *Call = dyn_cast<IntrinsicInst>(Address);
      Call && Call->getIntrinsicID() == Intrinsic::threadlocal_address)
    Address = Call->getArgOperand(0);
  if (const auto *Global = dyn_cast<GlobalVariable>(Address)) {
    SmallVector<DIGlobalVariableExpression *, 1> Descriptions;
    Global->getDebugInfo(Descriptions);
    return Descriptions.empty() ? nullptr
                                : Descriptions[0]->getVariable()->getType();
  }
  return Variables.lookup(Address);
}

/// A function with several returns collects its result in a nameless variable.
static bool isResultVariable(const Value &Address) {
  return isa<AllocaInst>(Address) && any_of(Address.users(), [](const User *U) {
           return isa<LoadInst>(U) && any_of(U->users(), IsaPred<ReturnInst>);
         });
}

Receiver Receivers::find(const Value &Pointer, unsigned Depth) const {
  for (const User *U : Pointer.users()) {
    Receiver Found;
    if (isa<ReturnInst>(U)) {
      Found.Pointee = returnedPointee(F);
    } else if (isa<PHINode>(U) && Depth < 2) {
      Found = find(*U, Depth + 1);
    } else if (const auto *Store = dyn_cast<StoreInst>(U);
               Store && Store->getValueOperand() == &Pointer) {
      const Value *Address = Store->getPointerOperand();
      if (const DIType *T = typeAt(Address, 0))
        Found = {firstPointee(T), Address};
      else if (isResultVariable(*Address))
        Found.Pointee = returnedPointee(F);
    }
    if (canonical(Found.Pointee))
      return Found;
  }
  return {};
}

Receiver Receivers::of(const CallBase &Call) const { return find(Call, 0); }

bool Receiver::isIndexed(const CallBase &Call) const {
  const auto IsSubscript = [&](const User *U) {
    const auto *GEP = dyn_cast<GetElementPtrInst>(U);
    return GEP && GEP->getNumIndices() == 1 && !GEP->hasAllConstantIndices() &&
           Call.getDataLayout().getTypeAllocSize(GEP->getSourceElementType()) ==
               TypeSize::getFixed(sizeOf(Pointee));
  };
  return Address && any_of(Address->users(), [&](const User *U) {
           return isa<LoadInst>(U) && any_of(U->users(), IsSubscript);
         });
}

} // namespace heapprof::types
