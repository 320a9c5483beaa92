//===- BundledAllocator.cpp - Tracks an allocator -------------------------===//

#include "instrumentation-pass/counting/BundledAllocator.h"
#include "format/Bundled.h"
#include "instrumentation-pass/counting/Selection.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using heapprof::bundled::Shape;

namespace heapprof {

/// Returns a letter for the result and for each leading argument: a pointer, a
/// size, an int or void.
static StringRef signatureOf(Shape Kind) {
  constexpr StringLiteral Signatures[] = {"ps",   "pss", "pss", "ipss", "pps",
                                          "spss", "vp",  "vps", "vpss", "sp"};
  return Signatures[to_underlying(Kind)];
}

static char letterOf(const Type *T) {
  if (T->isPointerTy())
    return 'p';
  if (T->isIntegerTy(64))
    return 's';
  if (T->isIntegerTy(32))
    return 'i';
  return T->isVoidTy() ? 'v' : '?';
}

/// A program may have a `mi_free` that means something else.
static bool fits(const Function &F, Shape Kind) {
  std::string Letters(1, letterOf(F.getReturnType()));
  for (const Argument &A : F.args())
    Letters += A.hasPointeeInMemoryValueAttr() ? '?' : letterOf(A.getType());
  return StringRef(Letters).starts_with(signatureOf(Kind)) &&
         !is_contained(Letters, '?') && !F.isVarArg() &&
         F.arg_size() <= bundled::MaxArguments &&
         F.getCallingConv() == CallingConv::C &&
         !F.hasFnAttribute(Attribute::Naked);
}

static Function &moveBody(Function &F) {
  Function *Body =
      Function::Create(F.getFunctionType(), GlobalValue::ExternalLinkage,
                       F.getName() + ".body", F.getParent());
  Body->copyAttributesFrom(&F);
  Body->setLinkage(GlobalValue::InternalLinkage);
  Body->splice(Body->begin(), &F);
  for (auto [Old, New] : zip_equal(F.args(), Body->args()))
    Old.replaceAllUsesWith(&New);
  Body->copyMetadata(&F, /*Offset=*/0);
  F.setSubprogram(nullptr);
  return *Body;
}

static void redirect(Function &F, Shape Kind) {
  Function &Body = moveBody(F);
  F.removeFnAttr(Attribute::AlwaysInline);
  F.addFnAttr(Attribute::NoInline);
  F.setSection(HEAPPROF_INTERCEPTOR_SECTION);
  setCounted(F);

  IRBuilder<> IR(BasicBlock::Create(F.getContext(), "", &F));
  Type *Word = IR.getInt64Ty();
  SmallVector<Value *> Arguments;
  for (Argument &A : F.args())
    Arguments.push_back(A.getType()->isPointerTy() ? IR.CreatePtrToInt(&A, Word)
                                                   : IR.CreateZExt(&A, Word));
  Arguments.resize(bundled::MaxArguments, IR.getInt64(0));
  append_values(Arguments, IR.getInt32(to_underlying(Kind)), &Body);
  FunctionCallee Entry = F.getParent()->getOrInsertFunction(
      HEAPPROF_BUNDLED_ENTRY, Word, Word, Word, Word, Word, IR.getInt32Ty(),
      IR.getPtrTy());
  // A shared library finds it in the executable, even with `-z defs`.
  cast<Function>(Entry.getCallee())
      ->setLinkage(GlobalValue::ExternalWeakLinkage);

  Value *Result = IR.CreateCall(Entry, Arguments);
  Type *Returned = F.getReturnType();
  if (Returned->isVoidTy())
    IR.CreateRetVoid();
  else
    IR.CreateRet(Returned->isPointerTy() ? IR.CreateIntToPtr(Result, Returned)
                                         : IR.CreateTrunc(Result, Returned));
}

static void setFlag(Module &M, StringRef Name) {
  IntegerType *Bool = Type::getInt8Ty(M.getContext());
  auto *Flag = cast<GlobalVariable>(M.getOrInsertGlobal(Name, Bool));
  Flag->setInitializer(ConstantInt::get(Bool, 1));
  Flag->setLinkage(GlobalValue::WeakAnyLinkage);
  Flag->setVisibility(GlobalValue::HiddenVisibility);
}

void redirectBundledAllocator(Module &M) {
  // A program's own operator new is tracked by its calls to `malloc`.
  constexpr std::pair<StringLiteral, Shape> Known[] = {
#define HEAPPROF_BUNDLED(Name, Kind) {#Name, Shape::Kind},
#define HEAPPROF_BUNDLED_OPERATOR(...)
#include "format/Bundled.def"
  };
  for (auto [Name, Kind] : Known) {
    GlobalValue *Named = M.getNamedValue(Name);
    if (!Named || Named->hasLocalLinkage() || Named->isDeclarationForLinker() ||
        isa<GlobalIFunc>(Named))
      continue;
    auto *F = dyn_cast_or_null<Function>(Named->getAliaseeObject());
    if (!F || !fits(*F, Kind))
      continue;
    // Several names may be aliases of one function.
    if (F->getSection() != HEAPPROF_INTERCEPTOR_SECTION)
      redirect(*F, Kind);
    setFlag(M, HEAPPROF_HAS_BUNDLED);
    if (Name == "malloc")
      setFlag(M, HEAPPROF_HAS_BUNDLED_MALLOC);
  }
}

} // namespace heapprof
