//===- Redirection.cpp - Puts the runtime in and takes it out -------------===//

#include "runtime/attach/Redirection.h"

#include "format/Hints.h"
#include "runtime/interpose/Interceptor.h"
#include "runtime/os/DynamicSymbols.h"
#include "runtime/support/HashMap.h"
#include "runtime/tracking/Tracker.h"

#include <algorithm>
#include <utility>

// NOLINTBEGIN(*-reserved-identifier,*-identifier-naming)
#pragma GCC visibility push(hidden)
extern "C" heapprof::rt::StandIn __start_heapprof_stand_ins[],
    __stop_heapprof_stand_ins[];
extern "C" heapprof::rt::NextFunction __start_heapprof_next[],
    __stop_heapprof_next[];
#pragma GCC visibility pop
// NOLINTEND(*-reserved-identifier,*-identifier-naming)

namespace heapprof::rt {

using os::DynamicSymbols;
using os::LoadedModule;
using Change = DynamicSymbols::Change;

namespace {
struct Redirection {
  const char *Name;
  Change OfReferences;
  /// It differs for an ifunc, whose symbol stands for a resolver.
  Change OfSymbol;
};
} // namespace

static std::span<Redirection> Redirections;

static std::span<StandIn> standIns() {
  return {__start_heapprof_stand_ins, __stop_heapprof_stand_ins};
}

template <typename Visitor> static void forEachOtherModule(Visitor Visit) {
  const auto Own = LoadedModule::containing(&Redirections);
  LoadedModule::forEach([&](const LoadedModule &Each) {
    if (Each != Own)
      Visit(DynamicSymbols(Each));
  });
}

/// The first module to define \p Name, or with \p Skipped a later one.
static std::optional<DynamicSymbols> definerOf(std::string_view Name,
                                               unsigned Skipped = 0) {
  std::optional<DynamicSymbols> Found;
  forEachOtherModule([&](const DynamicSymbols &Each) {
    if (!Found && Each.defines(Name) && Skipped-- == 0)
      Found = Each;
  });
  return Found;
}

void NextFunction::resolveAllAfterStart() {
  for (NextFunction &Each :
       std::span(__start_heapprof_next, __stop_heapprof_next))
    if (const auto Definer = definerOf(Each.Name))
      Each.Address = Definer->addressOf(Each.Name);
}

/// Returns whether \p Definer is the allocator that the extension is meant for.
static bool adoptExtension(StandIn &Each, const DynamicSymbols &Definer) {
  void *Sibling = Definer.addressOf(Each.Alongside);
  // In a hinted program, the placement layer stands in front of the allocator.
  if (!Sibling && Definer.defines(HEAPPROF_HINT_STATE))
    if (const auto Behind = definerOf(Each.Name, 1))
      Sibling = Behind->addressOf(Each.Alongside);
  if (!Sibling)
    return false;
  Each.Sibling = Sibling;
  Each.Next = Definer.addressOf(Each.Name);
  if (!Definer.defines("gnu_get_libc_version"))
    TheTracker.allowDenseObjects();
  return true;
}

void findOriginals() {
  Redirection *const First =
      Redirections.data() ? Redirections.data()
                          : static_cast<Redirection *>(mapOrDie(
                                standIns().size() * sizeof(Redirection)));
  Redirection *Next = First;
  NextFunction::resolveAllAfterStart();
  for (StandIn &Each : standIns()) {
    const auto Definer = definerOf(Each.Name);
    if (!Definer || (!Each.Linked && !adoptExtension(Each, *Definer)))
      continue;
    const void *Function = Definer->addressOf(Each.Name);
    const void *Symbol = Definer->valueOf(Each.Name);
    *Next++ = {Each.Name,
               {Function, Each.Ours()},
               {Symbol, Symbol == Function
                            ? Each.Ours()
                            : reinterpret_cast<const void *>(Each.Ours)}};
  }
  Redirections = {First, Next};
}

static bool apply(bool InReverse) {
  const auto Directed = [=](Change Forward) {
    return InReverse ? Change{Forward.To, Forward.From} : Forward;
  };
  bool Succeeded = true;
  // The symbols come first, as other threads may be binding references.
  forEachOtherModule([&](const DynamicSymbols &Module) {
    for (const Redirection &Each : Redirections)
      Succeeded &= Module.changeSymbol(Each.Name, Directed(Each.OfSymbol));
  });

  // Most references are to other functions, and one look-up tells so.
  HashMap<NumberKey, const Redirection *> ByAddress;
  for (const Redirection &Each : Redirections)
    if (const NumberKey Key = {reinterpret_cast<uintptr_t>(
            Directed(Each.OfReferences).From)};
        !ByAddress.lookup(Key))
      ByAddress.insert(Key, &Each);
  const auto Choose = [&](std::string_view Name,
                          uintptr_t Address) -> const void * {
    if (!ByAddress.lookup({Address}))
      return nullptr;
    // Several names may share a function.
    for (const Redirection &Each : Redirections)
      if (const auto [From, To] = Directed(Each.OfReferences);
          reinterpret_cast<uintptr_t>(From) == Address && Name == Each.Name)
        return To;
    return nullptr;
  };
  LoadedModule::forEach([&](const LoadedModule &Each) {
    Succeeded &= DynamicSymbols(Each).changeReferences(Choose);
  });
  ByAddress.clear();
  return Succeeded;
}

bool redirectCalls() { return apply(/*InReverse=*/false); }

void restoreCalls() { apply(/*InReverse=*/true); }

} // namespace heapprof::rt
