//===- Bindings.cpp - Makes sure that calls reach the runtime -------------===//

#include "runtime/interpose/Bindings.h"

#include "format/Hints.h"
#include "runtime/interpose/Bundled.h"
#include "runtime/interpose/Interceptor.h"
#include "runtime/interpose/Malloc.h"
#include "runtime/os/DynamicSymbols.h"
#include "runtime/output/Caveats.h"
#include "runtime/support/Diagnostics.h"
#include "runtime/support/Flavor.h"
#include "runtime/support/HashMap.h"
#include "runtime/tracking/World.h"

#include <algorithm>
#include <utility>

// NOLINTBEGIN(*-reserved-identifier,*-identifier-naming)
extern "C" heapprof::rt::StandIn __start_heapprof_stand_ins
    [[gnu::visibility("hidden")]][];
extern "C" heapprof::rt::StandIn __stop_heapprof_stand_ins
    [[gnu::visibility("hidden")]][];
// NOLINTEND(*-reserved-identifier,*-identifier-naming)

namespace heapprof::rt {

using os::DynamicSymbols;
using os::LoadedModule;

namespace {
struct Library {
  LoadedModule Module;
  DynamicSymbols Symbols;
};

struct NameKey {
  std::string_view Name;

  uint64_t hash() const {
    uint64_t Hash = 0;
    for (const unsigned char Letter : Name)
      Hash = (Hash * 131) + Letter;
    return mix(0, Hash);
  }
  bool operator==(const NameKey &) const = default;
};
} // namespace

/// The modules that the program started with, in the order of the loader's
/// search. They are never unloaded.
static std::span<const Library> Initial;
static const Library *Own;
/// The names whose references are to be pointed at our functions.
static HashMap<NameKey, const void *> Rebound;

static std::span<StandIn> standIns() {
  return {__start_heapprof_stand_ins, __stop_heapprof_stand_ins};
}

static const Library *firstToDefine(std::string_view Name,
                                    const Library *From = Initial.data()) {
  for (; From != Initial.data() + Initial.size(); ++From)
    if (From->Symbols.defines(Name))
      return From;
  return nullptr;
}

/// The library whose function an interceptor calls.
static const Library *nextToDefine(std::string_view Name) {
  const Library *Found = firstToDefine(Name, Own + 1);
  return Found && Found->Symbols.defines(HEAPPROF_LOOK_PAST_PRELOAD)
             ? firstToDefine(Name, Found + 1)
             : Found;
}

static bool isLibc(const DynamicSymbols &Symbols) {
  return Symbols.defines("gnu_get_libc_version");
}

static void listInitialModules() {
  size_t Count = 0;
  LoadedModule::forEach([&](const LoadedModule &) { ++Count; });
  auto *First = static_cast<Library *>(mapOrDie(Count * sizeof(Library)));
  Library *Next = First;
  LoadedModule::forEach([&](const LoadedModule &Each) {
    if (Each == LoadedModule::containing(&Initial))
      Own = Next;
    *Next++ = {Each, DynamicSymbols(Each)};
  });
  Initial = {First, Count};
}

/// The executable's own definition of a name wins over any of ours.
static bool isInEffect(const StandIn &Each) {
  return Each.Linked && Each.Linked() == Each.Ours();
}

static bool redefine(const Library *Definer, const StandIn &Each) {
  return !Definer ||
         Definer->Symbols.redefine(Each.Name, Each.Ours(), Each.Ours);
}

/// Returns whether a library has the function.
static bool adoptExtension(StandIn &Each) {
  const Library *Definer = firstToDefine(Each.Name);
  // The executable's calls within itself are out of reach.
  if (!Definer || Definer == Initial.data())
    return false;
  Each.Sibling = Definer->Symbols.addressOf(Each.Alongside);
  // In a hinted program, the placement layer stands in front of the allocator.
  if (const Library *Behind = firstToDefine(Each.Name, Definer + 1);
      !Each.Sibling && Behind && Definer->Symbols.defines(HEAPPROF_HINT_STATE))
    Each.Sibling = Behind->Symbols.addressOf(Each.Alongside);
  if (!Each.Sibling)
    return false;
  Each.Next = Definer->Symbols.addressOf(Each.Name);
  if (!isLibc(Definer->Symbols))
    TheTracker.allowDenseObjects();
  return true;
}

static bool needsRebinding(StandIn &Each) {
  // The linker wraps the executable's own calls, and exports the real function.
  if (Each.Wrapped)
    return Own->Symbols.defines(Each.Name) &&
           Own->Symbols.addressOf(Each.Name) == Each.Wrapped();
  return Each.Linked ? isInEffect(Each) && !Own->Symbols.defines(Each.Name)
                     : adoptExtension(Each);
}

static void warnOfOwnMalloc() {
  const Library *Definer = firstToDefine("malloc");
  if (IsPreloaded ? Definer && Definer < Own
                  : !interposesMalloc() && !HasBundledMalloc)
    Caveats::warn(
        "untracked_allocator",
        !IsPreloaded || Definer == Initial.data() ? "the executable"
                                                  : Definer->Module.name(),
        " defines malloc itself, so its allocations cannot be "
        "tracked; compile the allocator with -fheap-profile, or link it as a "
        "shared library");
}

static bool isMimallocOrTcmalloc(const Library *Which) {
  return Which && (Which->Symbols.defines("mi_version") ||
                   Which->Symbols.defines("tc_version"));
}

static const void *rebound(std::string_view Name) {
  return Rebound.lookup({Name});
}

/// The same, with a warning if it is one of the many functions of mimalloc and
/// tcmalloc that allocate, and that the runtime does not stand in for.
static const void *reboundOrWarn(std::string_view Name) {
  const auto Has = [&](std::string_view Word) {
    return Name.find(Word) != std::string_view::npos;
  };
  const void *Ours = rebound(Name);
  if (!Ours && (Name.starts_with("mi_") || Name.starts_with("tc_")) &&
      (Has("alloc") || Has("new") || Has("dup") || Has("memalign")) &&
      !Has("_size") && !Has("_mode") && !Has("heap_new") &&
      isMimallocOrTcmalloc(firstToDefine(Name)))
    Caveats::warn("untracked_allocator", "the program uses ", Name,
                  ", whose blocks are not tracked");
  return Ours;
}

void bindStandIns() {
  listInitialModules();
  for (const Library &Each : Initial)
    if (!IsPreloaded && Each.Module.instrumentationVersion() == 1)
      die(Each.Module.name(), " was built with -fheap-profile by an earlier "
                              "heapprof; rebuild it");
  warnOfOwnMalloc();

  // All are looked up before any is redefined.
  for (StandIn &Each : standIns())
    if (needsRebinding(Each))
      Rebound.insert({Each.Name}, Each.Ours());
  if (Rebound.size() == 0)
    return;

  bool Succeeded = true;
  for (const StandIn &Each : standIns())
    if (rebound(Each.Name) == Each.Ours())
      Succeeded &= redefine(firstToDefine(Each.Name), Each);
  for (const Library &Each : Initial)
    Succeeded &= Each.Symbols.rebind(
        isMimallocOrTcmalloc(&Each) ? rebound : reboundOrWarn);
  Rebound.clear();
  if (!Succeeded)
    Caveats::warn("untracked_library",
                  "the system forbids changing the loader's tables, so some "
                  "calls by libraries or to an allocator's own functions are "
                  "not tracked");
}

void bindStandInsDeeply(const char *Name) {
  // Two threads must not change the protection of one page at once.
  static Lock Changing;
  static bool Succeeded = true;
  static bool IsDone = false;
  if (!Own || !Changing.lockWithin(World::TimeoutMicroseconds))
    return;
  if (!std::exchange(IsDone, true))
    for (const StandIn &Each : standIns())
      if (isInEffect(Each))
        Succeeded &= redefine(nextToDefine(Each.Name), Each);
  Changing.unlock();
  if (!Succeeded || !allocatorIsGlibc())
    Caveats::warn("untracked_library", Name,
                  " was loaded with RTLD_DEEPBIND, so its calls to libc's "
                  "malloc and free are not tracked");
}

static void warnOfLateModule(const LoadedModule &Module) {
  if (const DynamicSymbols Symbols(Module);
      Symbols.defines("malloc") && !isLibc(Symbols))
    Caveats::warn("untracked_allocator", Module.name(),
                  " was loaded after the program had started, so calls "
                  "to its own functions are not tracked; preload it");
  if (!Own->Symbols.defines("malloc") &&
      std::ranges::count(Module.segments(), PT_TLS, &Elf64_Phdr::p_type) != 0)
    Caveats::warn(
        "untracked_library",
        "the link hid malloc from the loader, so the thread-local storage of ",
        Module.name(), " is not tracked");
}

/// Keeps a library from being unloaded while warnOfLateModules looks at it. The
/// loader's own lock will not do: a forked child can inherit it locked.
static Lock Looking;
static std::atomic<unsigned> NumUnloading;

static void warnOfLateModules(unsigned OwnUnloads, long WaitMicroseconds) {
  if (!Own || !Looking.lockWithin(WaitMicroseconds))
    return;
  size_t Index = 0;
  if (NumUnloading == OwnUnloads && os::loaderIsIdle())
    LoadedModule::forEach([&](const LoadedModule &Each) {
      if (Index++ >= Initial.size())
        warnOfLateModule(Each);
    });
  Looking.unlock();
}

void warnOfLateModules() { warnOfLateModules(0, 0); }

UnloadScope::UnloadScope() {
  ++NumUnloading;
  warnOfLateModules(1, World::TimeoutMicroseconds);
}

UnloadScope::~UnloadScope() { --NumUnloading; }

} // namespace heapprof::rt
