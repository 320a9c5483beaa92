//===- CompileFlags.cpp - What a profiled or hinted compile needs ---------===//

#include "driver/CompileFlags.h"

#include "compat/LLVMVersions.h"
#include "driver/Installation.h"
#include "driver/Job.h"
#include "driver/Request.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace heapprof::driver {

static void addFrontendFlag(Arguments &Args, const Twine &Flag) {
  append_values(Args, "-Xclang", Flag.str());
}

/// A plain -mllvm would also reach the assembler and the linker, which do not
/// know the plugin's options.
static void addPluginOption(Arguments &Args, const Twine &Option) {
  addFrontendFlag(Args, "-mllvm");
  addFrontendFlag(Args, "-heapprof-" + Option);
}

static void addPreprocessorFlags(Arguments &Args, const Request &Req,
                                 const Installation &Install) {
  // Unlike -isystem, this cannot reorder the system's own directories when the
  // prefix is /usr or /usr/local.
  append_values(Args, "-idirafter", Install.includeDir());

  for (const StringRef Path : Req.inputs())
    addFrontendFlag(Args, "-fdepfile-entry=" + Path);
}

/// The profiled and the hinted build must name each call in the same way: by
/// its inline chain of linkage names, line offsets and columns.
static void addDebugInfoFlags(Arguments &Args, const Job &TheJob) {
  if (!TheJob.HasLineTables)
    Args.emplace_back("-gline-tables-only");
  append_values(Args, "-fdebug-info-for-profiling", "-gcolumn-info",
                "-ginline-line-tables");
  // LLVM takes -fdebug-info-for-profiling as a sign of profile-guided
  // optimization, and would inline differently than in a plain build.
  if (!TheJob.HasGuidedPipeline) {
    addFrontendFlag(Args, "-mllvm");
    addFrontendFlag(Args, "-enable-npm-pgo-inline-deferral=false");
  }
}

/// Detail mode takes the layout of each type from the debug information, and
/// what a `sizeof` named from the metadata of a sanitizer that never runs.
static void addTypeFlags(Arguments &Args, unsigned Version) {
  append_values(Args, "-g", "-fstandalone-debug", "-gno-simple-template-names");
  if (!compat::hasAllocTokens(Version))
    return;
  addFrontendFlag(Args, "-fsanitize=alloc-token");
  addFrontendFlag(Args, "-U__SANITIZE_ALLOC_TOKEN__");
}

static void addInstrumentationFlags(Arguments &Args, const Request &Req) {
  // Keep every caller of an allocation on a stack that is cheap to walk.
  // Sampled mode walks few stacks, and is better off with one more register.
  if (!Req.Sampled)
    Args.emplace_back("-fno-omit-frame-pointer");
  append_values(Args, "-fasynchronous-unwind-tables",
                "-fno-optimize-sibling-calls");

  addPluginOption(Args, "instrument");
  if (Req.Detail)
    addPluginOption(Args, "detail");
  if (Req.Sampled)
    addPluginOption(Args, "sampled");
  if (Req.AtomicUpdates)
    addPluginOption(Args, "atomic");
  for (const StringRef Path : Req.IgnoreLists)
    addPluginOption(Args, "ignorelist=" + Path);
}

static void addHintFlags(Arguments &Args, const Request &Req) {
  // A profile that has gone stale should not stop a build.
  Args.emplace_back("-Wno-error=backend-plugin");
  addPluginOption(Args, "use=" + Req.Profile);
  addPluginOption(Args, "allocator=" + Req.Allocator);
  for (const auto [Name, Value] :
       zip(std::array{"cold", "notcold", "hot"}, Req.HotColdValues))
    addPluginOption(Args, Twine(Name) + "-value=" + Value);
}

void addCompileFlags(Arguments &Args, const Request &Req, const Job &TheJob,
                     const Installation &Install) {
  Args.emplace_back("--start-no-unused-arguments");
  addPreprocessorFlags(Args, Req, Install);
  if (TheJob.LastPhase != Phase::Preprocess) {
    addDebugInfoFlags(Args, TheJob);
    const unsigned Version = Install.toolchain().version();
    Args.push_back("-fpass-plugin=" + Install.plugin());
    if (!compat::loadsPassPluginsEarly(Version))
      Args.push_back("-fplugin=" + Install.plugin());
    if (TheJob.EmitsForLTO && !compat::reportsLTOPhase(Version))
      addPluginOption(Args, "before-lto");
    if (Req.Instrument)
      addInstrumentationFlags(Args, Req);
    if (Req.Detail)
      addTypeFlags(Args, Version);
    if (Req.usesProfile())
      addHintFlags(Args, Req);
  }
  Args.emplace_back("--end-no-unused-arguments");
}

} // namespace heapprof::driver
