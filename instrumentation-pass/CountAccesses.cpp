//===- CountAccesses.cpp - The counting pass ------------------------------===//

#include "instrumentation-pass/CountAccesses.h"
#include "instrumentation-pass/analysis/Barriers.h"
#include "instrumentation-pass/counting/Accesses.h"
#include "instrumentation-pass/counting/BlockOperations.h"
#include "instrumentation-pass/counting/CallSites.h"
#include "instrumentation-pass/counting/Selection.h"
#include "instrumentation-pass/counting/UpdatePlan.h"
#include "instrumentation-pass/counting/UpdateRewriter.h"
#include "instrumentation-pass/detail/CountBytes.h"
#include "instrumentation-pass/sampled/SampleAccesses.h"
#include "instrumentation-pass/target/Target.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace heapprof {

/// Refers to a symbol that nothing defines, and whose name is the remedy.
constexpr StringLiteral LinkGuard =
    ".pushsection .rodata.heapprof_guard,\"aR\"\n"
    ".hidden __heapprof_lto_link_needs_fheap_profile_and_O1_or_higher\n"
    ".long __heapprof_lto_link_needs_fheap_profile_and_O1_or_higher - .\n"
    ".popsection\n";

static void removeLinkGuards(Module &M) {
  SmallVector<StringRef> Rest;
  StringRef(M.getModuleInlineAsm()).split(Rest, LinkGuard);
  M.setModuleInlineAsm(join(Rest, ""));
}

static bool awaitsCounting(const Function &F) {
  return requestedMode(F).has_value();
}

PreservedAnalyses DeferCountingPass::run(Module &M, ModuleAnalysisManager &) {
  if (any_of(M, awaitsCounting))
    M.appendModuleInlineAsm(LinkGuard);
  return PreservedAnalyses::all();
}

static void countAccesses(Function &F, ArrayRef<Access> Accesses,
                          UpdateMode Mode, bool Merge, const Barriers &Barriers,
                          FunctionAnalysisManager &FAM) {
  const bool Sampled = Mode == UpdateMode::Sampled;
  const UpdatePlan Plan =
      Merge ? planMergedUpdates(
                  F, Accesses, Barriers,
                  Sampled ? Pending::InCountableLoops : Pending::Anywhere, FAM)
            : planSeparateUpdates(Accesses, Barriers);
  if (Sampled)
    applySampledPlan(F, Plan, FAM);
  else
    applyPlan(F, Plan, FAM, [&](auto... Update) {
      Target::of(*F.getParent())
          .emitCounterUpdate(Update..., Mode == UpdateMode::Atomic);
    });
}

PreservedAnalyses CountAccessesPass::run(Module &M,
                                         ModuleAnalysisManager &MAM) const {
  removeLinkGuards(M);
  if (none_of(M, awaitsCounting))
    return PreservedAnalyses::all();

  auto &FAM = MAM.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
  const Exemptions Exempt(M);
  const Barriers Barriers(M);
  if (any_of(M, wantsDetail))
    requireDetailRuntime(M);
  for (Function &F : M) {
    const std::optional<UpdateMode> Mode = requestedMode(F);
    if (!Mode)
      continue;

    const TargetLibraryInfo TLI = FAM.getResult<TargetLibraryAnalysis>(F);
    const bool Merge = MergeUpdates && !F.hasOptNone();
    const Storage Where = wantsDetail(F) ? storageInDetail(M) : Storage::Heap;
    if (wantsDetail(F))
      countBytes(F, {*Mode, Merge, Where}, Exempt, Barriers, FAM);
    else
      countAccesses(F, findAccesses(F, Exempt, FAM), *Mode, Merge, Barriers,
                    FAM);
    lowerBlockOperations(F, Where, Exempt, TLI);
    keepCallSitesApart(F);
    setCounted(F);
    FAM.invalidate(F, PreservedAnalyses::none());
  }
  return PreservedAnalyses::none();
}

} // namespace heapprof
