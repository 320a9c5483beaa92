//===- SelectFunctions.cpp - Chooses the functions to count ---------------===//

#include "instrumentation-pass/counting/SelectFunctions.h"
#include "instrumentation-pass/counting/BundledAllocator.h"
#include "instrumentation-pass/counting/CallSites.h"
#include "instrumentation-pass/counting/IgnoreList.h"
#include "instrumentation-pass/target/Target.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;

namespace heapprof {

/// Returns the functions that the loader runs before the shadow exists: ifunc
/// resolvers, and the copies that this gives them of the functions they call.
static SetVector<Function *> isolateResolvers(Module &M) {
  SetVector<Function *> Early;
  for (GlobalIFunc &IFunc : M.ifuncs())
    if (Function *Resolver = IFunc.getResolverFunction())
      Early.insert(Resolver);

  DenseMap<Function *, Function *> Copies;
  for (size_t Next = 0; Next < Early.size(); ++Next) {
    for (Instruction &I : instructions(*Early[Next])) {
      auto *Call = dyn_cast<CallBase>(&I);
      Function *Callee = Call ? Call->getCalledFunction() : nullptr;
      if (!Callee || Callee->isDeclaration() || Callee->isInterposable() ||
          Early.contains(Callee))
        continue;
      Function *&Copy = Copies[Callee];
      if (!Copy) {
        ValueToValueMapTy Map;
        Copy = CloneFunction(Callee, Map);
        Copy->setLinkage(GlobalValue::InternalLinkage);
        Early.insert(Copy);
      }
      Call->setCalledFunction(Copy);
    }
  }
  return Early;
}

/// Whether argument promotion could move loads between \p F and a caller of
/// which only one is counted.
static bool mayLeakLoads(const Function &F) {
  const auto IsPointer = [](const Argument &A) {
    return A.getType()->isPointerTy();
  };
  const auto DiffersInCounting = [&](const User *U) {
    const auto *Call = dyn_cast<CallBase>(U);
    return Call && requestedMode(*Call->getFunction()) != requestedMode(F);
  };
  return F.hasLocalLinkage() && !F.hasFnAttribute(Attribute::AlwaysInline) &&
         any_of(F.args(), IsPointer) && any_of(F.users(), DiffersInCounting);
}

/// Returns whether the target can count \p F, and warns if it cannot.
static bool checkCountable(const Function &F) {
  const StringRef Reason = Target::of(*F.getParent()).whyUncountable(F);
  if (!Reason.empty())
    F.getContext().diagnose(DiagnosticInfoUnsupported(
        F,
        "-fheap-profile does not count the accesses of '" +
            demangle(F.getName()) + "', since " + Reason,
        F.getSubprogram(), DS_Warning));
  return Reason.empty();
}

PreservedAnalyses SelectFunctionsPass::run(Module &M,
                                           ModuleAnalysisManager &) const {
  if (!Target::check(M, "-fheap-profile"))
    return PreservedAnalyses::all();
  Expected<IgnoreList> Ignored = IgnoreList::read(IgnoreListPaths);
  if (!Ignored) {
    M.getContext().emitError("cannot read the heap profile ignore list " +
                             toString(Ignored.takeError()));
    return PreservedAnalyses::all();
  }

  redirectBundledAllocator(M);
  const SetVector<Function *> Early = isolateResolvers(M);
  for (Function &F : M) {
    if (F.isDeclaration() || F.hasFnAttribute(Attribute::Naked) || isCounted(F))
      continue;
    keepCallSitesApart(F);
    const bool OptedOut =
        F.hasFnAttribute(Attribute::DisableSanitizerInstrumentation) ||
        Ignored->contains(F);
    if (!OptedOut && !Early.contains(&F) && checkCountable(F)) {
      selectForCounting(F, Mode);
      if (Detail)
        selectForDetail(F);
    } else if (F.hasFnAttribute(Attribute::AlwaysInline)) {
      exemptBody(F);
    }
  }

  // Being in llvm.compiler.used keeps a function from argument promotion.
  SmallVector<GlobalValue *> Pinned;
  for (Function &F : M)
    if (mayLeakLoads(F))
      Pinned.push_back(&F);
  if (!Pinned.empty())
    appendToCompilerUsed(M, Pinned);
  return PreservedAnalyses::none();
}

} // namespace heapprof
