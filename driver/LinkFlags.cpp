//===- LinkFlags.cpp - What a profiled or hinted link needs ---------------===//

#include "driver/LinkFlags.h"

#include "driver/Installation.h"
#include "driver/Job.h"
#include "driver/Request.h"

#include "driver/BundledAllocator.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;

namespace heapprof::driver {

/// Unlike -Wl, -Xlinker is safe for paths with commas.
static Arguments forLinker(const Arguments &LinkerArgs) {
  Arguments Args;
  for (const std::string &Arg : LinkerArgs)
    append_values(Args, "-Xlinker", Arg);
  return Args;
}

/// Applies \p Mode to \p Library alone.
static void addLibrary(Arguments &LinkerArgs, const char *Mode,
                       const std::string &Library) {
  append_values(LinkerArgs, "--push-state", Mode, Library, "--pop-state");
}

static Arguments pluginArguments(const LinkJob &Link,
                                 const Installation &Install) {
  Arguments LinkerArgs{"--load-pass-plugin=" + Install.plugin()};
  // ThinLTO's -O0 pipeline calls no plugin. Functions that were compiled at -O0
  // are marked optnone, and stay as they are at -O1.
  if (Link.IsUnoptimized)
    LinkerArgs.emplace_back("--lto-O1");
  return LinkerArgs;
}

/// See format/Bundled.h.
static void wrapBundledAllocator(Arguments &LinkerArgs, const LinkJob &Link,
                                 const Installation &Install) {
  const std::vector<StringRef> Names = findBundledFunctions(Link);
  // Nothing before the wrappers asks for the real functions any more, and only
  // libraries may ask for a wrapper.
  for (const StringRef Name : Names)
    append_values(LinkerArgs, "--wrap=" + Name.str(),
                  "--undefined=" + Name.str(),
                  "--undefined=__wrap_" + Name.str());
  if (!Names.empty())
    LinkerArgs.push_back(Install.library("libheapprof_rt_wrappers.a"));
}

static Arguments runtimeArguments(const Request &Req, const LinkJob &Link,
                                  const Installation &Install) {
  Arguments LinkerArgs;
  const auto AddRuntime = [&](const char *Name) {
    addLibrary(LinkerArgs, "--whole-archive", Install.library(Name));
  };

  // A plain link takes these only if some object was compiled for detail.
  const auto AddDetail = [&](const char *Name) {
    if (Req.Detail)
      AddRuntime(Name);
    else
      LinkerArgs.push_back(Install.library(Name));
  };

  if (!Link.HasOwnBuildID)
    LinkerArgs.emplace_back("--build-id");
  if (Link.Output == LinkOutput::SharedLibrary) {
    AddRuntime("libheapprof_rt_shared.a");
    AddDetail("libheapprof_rt_shared_detail.a");
    LinkerArgs.push_back(Install.library("libheapprof_rt_shared_sampled.a"));
    return LinkerArgs;
  }

  const bool IsStatic = !Link.StaticFlag.empty();
  wrapBundledAllocator(LinkerArgs, Link, Install);
  AddRuntime(IsStatic ? "libheapprof_rt_static.a" : "libheapprof_rt.a");
  AddDetail("libheapprof_rt_detail.a");
  if (Req.Sampled)
    AddRuntime("libheapprof_rt_sampled.a");
  if (Link.HasImplicitCXXLibrary || !Link.ExplicitCXXLibrary.empty())
    AddRuntime("libheapprof_rt_cxx.a");
  // GNU ld does not go back to a library for what the runtime needs from it.
  if (!Link.ExplicitCXXLibrary.empty())
    addLibrary(LinkerArgs, "--as-needed", Link.ExplicitCXXLibrary);
  if (IsStatic) {
    LinkerArgs.push_back(Install.library("libheapprof_rt_static_extensions.a"));
    // With malloc wrapped, nothing before the runtime asks for the allocator's,
    // and by then the linker would be past the libraries that it needs.
    LinkerArgs.emplace_back("--undefined=malloc");
    return LinkerArgs;
  }

  // With the runtime defining malloc, --as-needed would drop the allocator.
  if (!Link.AllocatorLibrary.empty())
    addLibrary(LinkerArgs, "--no-as-needed", Link.AllocatorLibrary);
  LinkerArgs.push_back("--dynamic-list=" +
                       Install.library("heapprof_rt.exports"));
  return LinkerArgs;
}

static void addWraps(Arguments &Args, const Twine &Name, const LinkJob &Link,
                     const Installation &Install) {
  Args.push_back("@" + Install.library(Name + ".wraps"));
  if (Link.NamesAllocator)
    Args.push_back("@" + Install.library(Name + "_allocator.wraps"));
}

static void addPlacementLayer(Arguments &Args, const Request &Req,
                              const LinkJob &Link,
                              const Installation &Install) {
  Arguments First;
  Arguments Last;
  if (Req.AlignsTo8 && Link.Output == LinkOutput::Executable)
    addLibrary(Last, "--whole-archive",
               Install.library("libheapprof_align8.a"));

  if (!Link.StaticFlag.empty()) {
    addLibrary(First, "--whole-archive",
               Install.library("libheapprof_placement_static.a"));
    addWraps(Args, "heapprof_placement_static", Link, Install);
  } else if (Link.NamesAllocator && Link.AllocatorLibrary.empty()) {
    // The executable's malloc comes before any library's. Ours must go last, or
    // the linker would take nothing from the archive.
    WithColor::warning(errs(), "heap-clang")
        << "hints have no effect with an allocator that is linked into a "
           "dynamic program; link its shared library, or use -static\n";
    append_values(Last, "-L" + Install.libraryDir(), "-rpath",
                  Install.libraryDir(), "-lheapprof_system");
  } else {
    // The layer goes first, so that placed blocks reach its `free`. With that
    // defined, --as-needed would drop the program's own allocator.
    const StringRef Allocator =
        Link.AllocatorLibrary.empty() ? Req.Allocator : "linked";
    append_values(First, "-L" + Install.libraryDir(), "-rpath",
                  Install.libraryDir());
    addLibrary(First, "--no-as-needed", "-lheapprof_" + Allocator.str());
    if (!Link.AllocatorLibrary.empty())
      addLibrary(Last, "--no-as-needed", Link.AllocatorLibrary);
    // A program may call jemalloc's own functions without naming the library.
    if (Allocator == "jemalloc")
      addLibrary(Last, "--as-needed", "-l:libjemalloc.so.2");
  }
  append_range(Args, forLinker(Last));
  const Arguments Front = forLinker(First);
  Args.insert(Args.begin(), Front.begin(), Front.end());
}

/// Whether the linker is known to take --icf, which GNU ld refuses. A linker
/// that is named counts too, since a file that only it reads may hold the flag.
static bool linkerCanFoldCode(const Arguments &Args, const LinkJob &Link) {
  const StringRef Linker =
      sys::path::filename(StringRef(Link.LinkerFlag).split('=').second);
  if (Link.IsLTO || Linker.contains("lld") || Linker.contains("gold") ||
      Linker.contains("mold"))
    return true;
  return any_of(Args, [](StringRef Arg) {
    return any_of(split(Arg, ','), [](StringRef Part) {
      return is_contained({"--icf", "-icf"}, Part.split('=').first);
    });
  });
}

void addLinkFlags(Arguments &Args, const Request &Req, const LinkJob &Link,
                  const Installation &Install) {
  // lld also accepts bitcode that we cannot see, inside archives.
  if (Link.IsLTO || Link.ChosenLinker == Linker::MatchingLLD) {
    append_values(Args, "-fuse-ld=lld",
                  "--ld-path=" + Install.toolchain().lld());
    append_range(Args, forLinker(pluginArguments(Link, Install)));
  }
  if (Link.Output == LinkOutput::Relocatable)
    return;

  // Functions that are folded into one cannot be told apart on a stack. Hints
  // are placed before the link, so a build that only uses them may fold.
  if (Req.Instrument && linkerCanFoldCode(Args, Link))
    append_range(Args, forLinker({"--icf=none"}));

  // The runtime goes last, or its weak definitions would keep the linker from
  // taking the program's own operator new out of an archive.
  if (Req.Instrument)
    append_range(Args, forLinker(runtimeArguments(Req, Link, Install)));
  if (Req.Instrument && !Link.StaticFlag.empty() &&
      Link.Output == LinkOutput::Executable)
    addWraps(Args, "heapprof_rt_static", Link, Install);

  if (Req.linksAllocator())
    addPlacementLayer(Args, Req, Link, Install);
}

} // namespace heapprof::driver
