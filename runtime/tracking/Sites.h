//===- Sites.h - A thread's figures for each context ------------*- C++ -*-===//
//
// A site is one context as one thread sees it. An object is counted in full
// when it ends, at the site of the thread that ends it, so no thread writes
// another's figures. A dump adds up the sites of each context.
//
// A site for every thread in every context would take too much memory. So only
// the first thread in a context gets one at once. The others use a *shared*
// site, under a lock, and get their own if they keep coming back.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_RUNTIME_TRACKING_SITES_H
#define HEAPPROF_RUNTIME_TRACKING_SITES_H

#include "runtime/Options.h"
#include "runtime/platform/Cpu.h"
#include "runtime/platform/Unwinder.h"
#include "runtime/support/HashMap.h"
#include "runtime/support/Lock.h"
#include "runtime/support/StableArray.h"
#include "runtime/tracking/Contexts.h"
#include "runtime/tracking/Figures.h"
#include "runtime/tracking/KnownStacks.h"
#include "runtime/tracking/Object.h"
#include "runtime/tracking/Peak.h"
#include "runtime/tracking/StackMemo.h"
#include "runtime/tracking/Usage.h"

#include <atomic>
#include <cstdint>

namespace heapprof::rt {

class SiteCache;

struct Site {
  // Other threads use this cache line, and no other.
  /// Null if the site is shared.
  const SiteCache *Owner;
  uint32_t Id;
  ContextId Context;
  std::atomic<uint64_t> FreedElsewhere;
  /// See Census.h.
  std::atomic<uint32_t> Claim;
  /// These two are for a shared site.
  Lock Guard;
  std::atomic<uint32_t> Uses;

  alignas(platform::CacheLineSize) uint64_t Allocated;
  uint64_t FreedHere;
  uint64_t Overlaps;
  Peak::Share Bytes;
  Figures Ended;
  /// See raw::Context.
  uint64_t Growths;
  uint64_t GrownFromBytes;
  /// In detail mode, once there is something to put in it.
  Usage *Bytewise;
  /// A type that is known to equal the context's.
  const detail::Type *Announced;

  bool isShared() const { return Owner == nullptr; }

  void noteBirth() {
    Overlaps +=
        Allocated - FreedHere != FreedElsewhere.load(std::memory_order_relaxed);
    ++Allocated;
  }

  void clear();
};

/// The sites of all threads.
class Sites {
public:
  static Site &get(uint32_t Id) { return All[Id]; }

  /// Whether a site was made before this process was forked.
  static bool isInherited(uint32_t Id) { return Id < FirstOwn; }
  /// Whether this process has anything to report that is not its parent's.
  static bool anyAreOwn() { return !IsForked || All.size() > FirstOwn; }
  static void restartAfterFork();
  /// Later sites will have this ID or a higher one.
  static uint32_t nextId() { return All.size(); }

  /// Visits the sites that are not inherited.
  template <typename Visitor> static void forEach(Visitor Visit) {
    for (uint32_t Id = FirstOwn; Id < All.size(); ++Id)
      Visit(All[Id]);
  }

  /// For a thread without a site in the context. It gets a new one of its own,
  /// or else the shared one.
  static Site &choose(const SiteCache &Owner, ContextId Context);

private:
  static constexpr size_t MaxSites = size_t{1} << Object::SiteBits;

  static Site *sharedSiteOf(ContextId Context);
  static Site &create(const SiteCache *Owner, ContextId Context);

  /// Site 0 is not used.
  static inline StableArray<Site, MaxSites> All;
  static inline uint32_t FirstOwn = 1;
  static inline bool IsForked = false;
};

/// Finds one thread's sites.
class SiteCache {
public:
  /// \p Flags are those of raw::Context that all of its contexts have.
  explicit SiteCache(uint32_t Flags = 0) : CommonFlags(Flags) {}
  [[gnu::always_inline]] Site &forStack(const platform::Frame &Caller,
                                        const platform::AddressRange &Stack) {
    if (Generation == Contexts::generation()) [[likely]]
      if (Site *Known = Recent.find(Caller)) [[likely]]
        return *Known;
    return walk(Caller, Stack);
  }

  Site &forContext(ContextId Context);

  /// Returns this thread's site for the context of an object that it ends, or
  /// null if the object was inherited.
  [[gnu::always_inline]] Site *noteEnd(const Object &Dead) {
    Site &Home = Sites::get(Dead.Site);
    if (Home.Owner == this) [[likely]] {
      ++Home.FreedHere;
      return &Home;
    }
    if (Sites::isInherited(Dead.Site))
      return nullptr;
    Home.FreedElsewhere.fetch_add(1, std::memory_order_relaxed);
    return &forContext(Home.Context);
  }

  /// The cache is to serve another thread.
  void changeStack() { Recent.forget(); }

private:
  /// The stacks that are alike once each return address is kept only where it
  /// first appears. A tree of depth N is built on 2^N of them.
  struct Recursion {
    /// Later stacks share one context, that of the folded stack.
    static constexpr unsigned MaxExactStacks = 64;

    unsigned NumStacks;
    /// Contexts::Overflow until it is needed.
    ContextId Folded;
  };

  Site &walk(platform::Frame Caller, platform::AddressRange Stack);
  Site &forNewStack(platform::Frame Caller, platform::AddressRange Stack,
                    StackKey Key);
  ContextId contextOf(platform::Frame Caller, platform::AddressRange Stack);
  ContextId contextOf(std::span<const uintptr_t> Addresses, uint32_t Flags);

  /// That of the entries that are keyed by a stack.
  uint64_t Generation = 0;
  StackMemo Recent;
  HashMap<StackKey, Site *> ByStack;
  HashMap<NumberKey, Site *> ByContext;
  HashMap<StackKey, Recursion *> ByFoldedStack;
  Arena Recursions;
  /// Room for a stack, and for its folded form.
  uintptr_t *Scratch = nullptr;
  uint32_t CommonFlags;
};

} // namespace heapprof::rt

#endif // HEAPPROF_RUNTIME_TRACKING_SITES_H
