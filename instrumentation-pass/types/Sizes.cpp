//===- Sizes.cpp - How a call computes its size ---------------------------===//

#include "instrumentation-pass/types/Sizes.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;

namespace heapprof::types {

constexpr unsigned MaxSteps = 32;
constexpr unsigned MaxWrappers = 3;

/// The only value that the variable at \p Address is ever given.
static const Value *onlyValueOf(const Value *Address) {
  if (!isa<AllocaInst>(Address))
    return nullptr;
  const Value *Only = nullptr;
  for (const User *U : Address->users()) {
    if (isa<LoadInst>(U) || cast<Instruction>(U)->isLifetimeStartOrEnd())
      continue;
    const auto *Store = dyn_cast<StoreInst>(U);
    if (!Store || Store->getPointerOperand() != Address || Only)
      return nullptr;
    Only = Store->getValueOperand();
  }
  return Only;
}

/// The operands of a tree of \p Opcode, seen through variables and widening.
static SmallVector<const Value *> flatten(ArrayRef<const Value *> Roots,
                                          unsigned Opcode) {
  SmallVector<const Value *> Leaves;
  SmallVector<const Value *> Pending(Roots);
  for (unsigned Step = 0; !Pending.empty(); ++Step) {
    const Value *V = Pending.pop_back_val();
    const auto *I = Step < MaxSteps ? dyn_cast<Instruction>(V) : nullptr;
    if (I && (I->getOpcode() == Opcode || isa<SExtInst, ZExtInst>(I)))
      append_range(Pending, I->operand_values());
    else if (const Value *Stored = isa_and_nonnull<LoadInst>(I)
                                       ? onlyValueOf(I->getOperand(0))
                                       : nullptr)
      Pending.push_back(Stored);
    else
      Leaves.push_back(V);
  }
  return Leaves;
}

static SmallVector<uint64_t, 2> constantsAmong(ArrayRef<const Value *> Values) {
  SmallVector<uint64_t, 2> Constants;
  for (const Value *V : Values)
    if (const auto *C = dyn_cast<ConstantInt>(V))
      Constants.push_back(C->getLimitedValue());
  return Constants;
}

SizeExpression::SizeExpression(ArrayRef<const Value *> Operands) {
  SmallVector<const Value *> Product = flatten(Operands, Instruction::Mul);
  erase_if(Product, [](const Value *V) {
    return isa<ConstantInt>(V) && cast<ConstantInt>(V)->isOne();
  });
  const SmallVector<uint64_t, 2> Constants = constantsAmong(Product);
  if (Constants.size() == Product.size()) {
    Constant = 1;
    for (const uint64_t Factor : Constants)
      Constant = SaturatingMultiply(*Constant, Factor);
  }
  if (Product.size() > 1)
    Factors = Constants;
  else if (!Constant)
    Terms = constantsAmong(flatten(Product, Instruction::Add));
}

/// The arguments whose product is declared to be the size.
static SmallVector<const Value *, 2> declaredSize(const CallBase &Call) {
  const Attribute AllocSize = Call.getFnAttr(Attribute::AllocSize);
  if (!AllocSize.isValid())
    return {};
  const auto [First, Second] = AllocSize.getAllocSizeArgs();
  if (Second)
    return {Call.getArgOperand(First), Call.getArgOperand(*Second)};
  return {Call.getArgOperand(First)};
}

SmallVector<SizeExpression, 1> sizesOf(const CallBase &Call) {
  SmallVector<const Value *, 2> Operands = declaredSize(Call);
  if (!Operands.empty())
    return {SizeExpression(Operands)};
  for (const Value *Argument : Call.args())
    if (Argument->getType()->isIntegerTy(32) ||
        Argument->getType()->isIntegerTy(64))
      Operands.push_back(Argument);
  SmallVector<SizeExpression, 1> Sizes;
  const Function *Callee = Call.getCalledFunction();
  if (Operands.size() == 2 && Callee &&
      Callee->getName().contains_insensitive("calloc"))
    return {SizeExpression(Operands)};
  for (const Value *Operand : Operands)
    Sizes.emplace_back(Operand);
  return Sizes;
}

/// Whether \p F has the name and the parameters of a wrapper like `xmalloc`. An
/// arena would be one more pointer.
static bool looksLikeMalloc(const Function &F) {
  const auto Pointers = count_if(
      F.args(), [](const Argument &A) { return A.getType()->isPointerTy(); });
  const StringRef Name = F.getName();
  if (Name.contains_insensitive("realloc"))
    return Pointers == 1;
  return Pointers == 0 && (Name.contains_insensitive("malloc") ||
                           Name.contains_insensitive("calloc"));
}

/// Whether \p Size is made of the caller's own parameters and nothing else.
static bool isPassedOn(ArrayRef<const Value *> Size) {
  return all_of(flatten(Size, Instruction::Mul), [](const Value *V) {
    // A parameter may be reassigned, as in `if (Size == 0) Size = 1`.
    const auto *Load = dyn_cast<LoadInst>(V);
    if (!Load || !isa<AllocaInst>(Load->getPointerOperand()))
      return isa<Argument>(V) ||
             (isa<ConstantInt>(V) && cast<ConstantInt>(V)->isOne());
    return all_of(Load->getPointerOperand()->users(), [](const User *U) {
      const auto *Store = dyn_cast<StoreInst>(U);
      const Value *Stored = Store ? Store->getValueOperand() : nullptr;
      return isa<LoadInst>(U) || isa_and_nonnull<Argument>(Stored) ||
             (isa_and_nonnull<ConstantInt>(Stored) &&
              cast<ConstantInt>(Stored)->isOne());
    });
  });
}

static bool allocatesExactly(const CallBase &Call, unsigned Depth) {
  const Function *Callee = Call.getCalledFunction();
  if (!Callee || Callee->isDeclaration())
    return Call.hasFnAttr(Attribute::AllocSize) ||
           (Callee && looksLikeMalloc(*Callee));
  if (Depth == MaxWrappers)
    return false;

  bool Allocates = false;
  for (const Instruction &I : instructions(*Callee)) {
    const auto *Inner = dyn_cast<CallBase>(&I);
    if (!Inner)
      continue;
    if (Inner->getCalledOperand()->getName().contains("heapprof_pool_alloc"))
      return true;
    if (!Inner->getType()->isPointerTy() ||
        !allocatesExactly(*Inner, Depth + 1))
      continue;
    SmallVector<const Value *, 2> Size = declaredSize(*Inner);
    if (Size.empty())
      copy_if(Inner->args(), std::back_inserter(Size),
              [](const Value *V) { return V->getType()->isIntegerTy(64); });
    if (Size.empty() || !isPassedOn(Size))
      return false;
    Allocates = true;
  }
  return Allocates;
}

bool allocatesExactly(const CallBase &Call) {
  return allocatesExactly(Call, 0);
}

// Clang stores the count, and then steps over it in bytes.
uint64_t cookieSize(const CallBase &Call) {
  const auto HoldsCount = [](const Value &Address) {
    return any_of(Address.users(), [](const User *U) {
      const auto *Store = dyn_cast<StoreInst>(U);
      return Store && Store->getValueOperand()->getType()->isIntegerTy(64);
    });
  };
  bool HasCount = HoldsCount(Call);
  uint64_t Size = 0;
  for (const User *U : Call.users()) {
    const auto *GEP = dyn_cast<GetElementPtrInst>(U);
    if (!GEP || !GEP->getSourceElementType()->isIntegerTy(8))
      continue;
    if (const auto *Step = dyn_cast<ConstantInt>(GEP->getOperand(1)))
      Size = std::max(Size, Step->getZExtValue());
    HasCount |= HoldsCount(*GEP);
  }
  return HasCount ? Size : 0;
}

} // namespace heapprof::types
