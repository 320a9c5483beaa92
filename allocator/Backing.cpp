//===- Backing.cpp - The allocator behind the placement layer -------------===//

#include "allocator/Backing.h"
#include "allocator/Modules.h"
#include "allocator/slabs/Support.h"

#include <atomic>
#include <optional>
#include <pthread.h>

namespace heapprof::alloc {

/// Whether a module that is loaded before this one exports \p Name.
static bool isPrecededBy(std::string_view Name) {
  bool Found = false;
  visitModules([&](const Module &Each) {
    Found = !Each.isThisLibrary() && Each.find(Name);
    return Found || Each.isThisLibrary();
  });
  return Found;
}

bool bindsToUs() { return !isPrecededBy("malloc") && !isPrecededBy("free"); }

constexpr bool BringsAllocator = HEAPPROF_BRINGS_ALLOCATOR;
constexpr std::string_view OnlyInLibc = "gnu_get_libc_version";

/// A dependency of this library is loaded after libc, and yet is meant.
static Module chooseModule(bool IsInCharge) {
  std::optional<Module> Chosen;
  // What precedes us while we are in charge may be a wrapper that calls us.
  bool IsEligible = IsInCharge;
  visitModules([&](const Module &Each) {
    if (!IsEligible || !Each.find("malloc")) {
      IsEligible |= Each.isThisLibrary();
      return false;
    }
    Chosen = Each;
    return IsInCharge || !BringsAllocator || !Each.find(OnlyInLibc);
  });
  return *Chosen; // NOLINT(bugprone-unchecked-optional-access): libc has
                  // malloc.
}

static constinit Backing Found = {};
static constinit const char *BackingPath = nullptr;

static HiddenFunction findNext(std::string_view Name) {
  HiddenFunction Result = {};
  bool IsEligible = Found.IsInCharge;
  visitModules([&](const Module &Each) {
    if (IsEligible && !Each.isThisLibrary())
      Result = {Each.find(Name), Each.path() == BackingPath};
    IsEligible |= Each.isThisLibrary();
    return Result.Address != nullptr;
  });
  return Result;
}

/// Takes from the next library what the allocator leaves out, as a wrapper may.
template <typename Function>
static void bind(Function *&Pointer, const Module &From,
                 std::string_view Name) {
  void *Address = From.find(Name);
  Pointer =
      reinterpret_cast<Function *>(Address ? Address : findNext(Name).Address);
}

static void findBacking() {
  Found.IsInCharge = isPrecededBy(OnlyInLibc);
  const Module From = chooseModule(Found.IsInCharge);
  Found.IsOurMimalloc = BringsAllocator && From.find("mi_version");
  BackingPath = From.path();
  bind(Found.Malloc, From, "malloc");
  bind(Found.Calloc, From, "calloc");
  bind(Found.Realloc, From, "realloc");
  bind(Found.PosixMemalign, From, "posix_memalign");
  bind(Found.Free, From, "free");
  bind(Found.UsableSize, From, "malloc_usable_size");
  Found.Trim = reinterpret_cast<int (*)(size_t)>(From.find("malloc_trim"));
}

const Backing &backing() {
  static constinit pthread_once_t Once = PTHREAD_ONCE_INIT;
  static constinit std::atomic<bool> IsKnown = false;
  if (!IsKnown.load(std::memory_order_acquire)) [[unlikely]] {
    pthread_once(&Once, findBacking);
    IsKnown = true;
  }
  return Found;
}

HiddenFunction findHidden(std::string_view Name) {
  backing();
  return findNext(Name);
}

} // namespace heapprof::alloc
