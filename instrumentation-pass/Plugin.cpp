//===- Plugin.cpp - The plugin's options and place in the pipeline --------===//
//
// Options only affect the passes at the start of the pipeline, which record
// their decisions in the IR. The linker loads the plugin with no options, and
// finishes the job for link-time optimized code.
//
//===----------------------------------------------------------------------===//

#include "compat/LLVMVersions.h"
#include "instrumentation-pass/CountAccesses.h"
#include "instrumentation-pass/counting/CallSites.h"
#include "instrumentation-pass/counting/SelectFunctions.h"
#include "instrumentation-pass/hints/HintPasses.h"
#include "instrumentation-pass/types/TypePasses.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Support/CommandLine.h"

#include HEAPPROF_PASS_PLUGIN_H

using namespace llvm;
using namespace heapprof;

static cl::opt<bool> Instrument("heapprof-instrument",
                                cl::desc("Count accesses to the heap"));

static cl::opt<bool>
    Detail("heapprof-detail",
           cl::desc("Count the reads and writes of each byte"));

static cl::opt<bool> Sampled("heapprof-sampled",
                             cl::desc("Count only a sample of the accesses"));

static cl::opt<bool> Atomic("heapprof-atomic",
                            cl::desc("Update access counters atomically"));

static cl::list<std::string>
    IgnoreLists("heapprof-ignorelist", cl::value_desc("file"),
                cl::desc("Functions and files whose accesses are not counted"));

static cl::opt<bool>
    MergeUpdates("heapprof-merge-updates", cl::init(true), cl::Hidden,
                 cl::desc("Let accesses to one object share a counter update"));

static cl::opt<bool> BeforeLTO(
    "heapprof-before-lto",
    cl::desc("The linker will optimize the module, and LLVM does not say so"));

static cl::opt<std::string>
    ProfilePath("heapprof-use", cl::value_desc("file"),
                cl::desc("Apply placement hints from this merged profile"));

static cl::opt<std::string> Allocator("heapprof-allocator",
                                      cl::desc("Who consumes the hints"));

// LLVM's own value for cold is 1, but TCMalloc by default takes only 0 as cold.
static cl::opt<unsigned> ColdValue("heapprof-cold-value", cl::init(0),
                                   cl::desc("__hot_cold_t for cold objects"));
static cl::opt<unsigned>
    NotColdValue("heapprof-notcold-value", cl::init(128),
                 cl::desc("__hot_cold_t for other objects"));
static cl::opt<unsigned> HotValue("heapprof-hot-value", cl::init(254),
                                  cl::desc("__hot_cold_t for hot objects"));

static void registerHintPasses(PassBuilder &PB) {
  if (ProfilePath.empty())
    return;
  hints::HintOptions Options = {ProfilePath, std::nullopt};
  if (Allocator == "hot-cold-new")
    Options.HotColdNew = {static_cast<uint8_t>(ColdValue),
                          static_cast<uint8_t>(NotColdValue),
                          static_cast<uint8_t>(HotValue)};
  const auto Session = hints::createSession(std::move(Options));
  PB.registerPipelineStartEPCallback(
      [Session](ModulePassManager &MPM, OptimizationLevel) {
        MPM.addPass(hints::MatchProfilePass{{}, Session});
      });
  // Unlike counting, this does not wait for the linker, which has no profile.
  PB.registerOptimizerLastEPCallback(
      [Session](ModulePassManager &MPM, OptimizationLevel, auto...) {
        MPM.addPass(hints::ApplyHintsPass{{}, Session});
      });
}

static SelectFunctionsPass createSelectFunctionsPass() {
  const UpdateMode Exact = Atomic ? UpdateMode::Atomic : UpdateMode::Single;
  return {{},
          Sampled ? UpdateMode::Sampled : Exact,
          Detail,
          {IgnoreLists.begin(), IgnoreLists.end()}};
}

[[maybe_unused]] static bool isPreLink(ThinOrFullLTOPhase Phase) {
  return Phase == ThinOrFullLTOPhase::ThinLTOPreLink ||
         Phase == ThinOrFullLTOPhase::FullLTOPreLink;
}

/// For an LLVM that gives no phase. With -ffat-lto-objects the pipeline ends a
/// second time, for the machine code.
[[maybe_unused]] static bool isPreLink() {
  const bool Result = BeforeLTO;
  BeforeLTO = false;
  return Result;
}

static void addCountingPasses(ModulePassManager &MPM) {
  MPM.addPass(CountAccessesPass{{}, MergeUpdates});
  MPM.addPass(types::AnnounceTypesPass());
}

static void registerCountingPasses(PassBuilder &PB) {
  PB.registerPipelineStartEPCallback(
      [](ModulePassManager &MPM, OptimizationLevel) {
        if (Instrument)
          MPM.addPass(createSelectFunctionsPass());
        if (Instrument && Detail)
          MPM.addPass(types::MarkTypesPass());
      });
  PB.registerScalarOptimizerLateEPCallback(
      [](FunctionPassManager &FPM, OptimizationLevel) {
        FPM.addPass(KeepNewCallSitesApartPass());
      });
  PB.registerOptimizerLastEPCallback(
      [](ModulePassManager &MPM, OptimizationLevel Level, auto... Phase) {
        // Unoptimized code tends to be linked at -O0, where ThinLTO runs no
        // plugin.
        if (Level != OptimizationLevel::O0 && isPreLink(Phase...))
          MPM.addPass(DeferCountingPass());
        else
          addCountingPasses(MPM);
      });
  PB.registerFullLinkTimeOptimizationLastEPCallback(
      [](ModulePassManager &MPM, OptimizationLevel) {
        addCountingPasses(MPM);
      });
  PB.registerPipelineParsingCallback(
      [](StringRef Name, ModulePassManager &MPM,
         ArrayRef<PassBuilder::PipelineElement>) {
        if (Name == "heapprof-select")
          MPM.addPass(createSelectFunctionsPass());
        else if (Name == "heapprof-count")
          MPM.addPass(CountAccessesPass{{}, MergeUpdates});
        else
          return false;
        return true;
      });
}

extern "C" PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "HeapProf", LLVM_VERSION_STRING,
          [](PassBuilder &PB) {
            registerHintPasses(PB);
            registerCountingPasses(PB);
          }};
}
