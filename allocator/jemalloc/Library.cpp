//===- Library.cpp - jemalloc's own functions -----------------------------===//

#include "allocator/jemalloc/Library.h"

#include "allocator/Modules.h"

#include <optional>

namespace heapprof::alloc::je {

constinit Library Real;
constinit std::atomic<bool> IsResolved = false;

/// This reference keeps jemalloc among our dependencies, and makes the linker
/// export a program's malloc_conf even if it is not given -ljemalloc.
[[gnu::used, gnu::retain]] static const char **const Options = &malloc_conf;

/// jemalloc follows us, unless it was preloaded or another module brought it.
static std::optional<Module> findJemalloc() {
  std::optional<Module> Found;
  bool IsBehindUs = false;
  visitModules([&](const Module &Each) {
    IsBehindUs |= Each.isThisLibrary();
    if (Each.isThisLibrary() || !Each.find("mallctl") || !Each.find("malloc"))
      return false;
    Found = Each;
    return IsBehindUs;
  });
  return Found;
}

void resolve() {
  const std::optional<Module> Found = findJemalloc();
  const auto Bind = [&](auto &Target, const char *Name) {
    Target.Address = Found ? Found->find(Name) : nullptr;
    if (!Target.Address) {
      print("heapprof: error: no loaded jemalloc defines %s\n", Name);
      std::abort();
    }
  };
  Bind(Real.Malloc, "malloc");
  Bind(Real.Calloc, "calloc");
  Bind(Real.Realloc, "realloc");
  Bind(Real.Free, "free");
  Bind(Real.Mallocx, "mallocx");
  Bind(Real.Rallocx, "rallocx");
  Bind(Real.Xallocx, "xallocx");
  Bind(Real.Sallocx, "sallocx");
  Bind(Real.Dallocx, "dallocx");
  Bind(Real.Sdallocx, "sdallocx");
  Bind(Real.Nallocx, "nallocx");
  Bind(Real.Mallctl, "mallctl");
  Bind(Real.NameToMib, "mallctlnametomib");
  Bind(Real.ByMib, "mallctlbymib");
  Bind(Real.PrintStats, "malloc_stats_print");
  IsResolved = true;
}

} // namespace heapprof::alloc::je
