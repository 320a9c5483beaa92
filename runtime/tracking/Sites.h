//===- Sites.h - A thread's figures for each context ------------*- C++ -*-===//
//
// A site is one context as one thread sees it. An object is counted in full
// when it ends, at the site of the thread that ends it, so no thread writes
// another's figures. A dump adds up the sites of each context.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_RUNTIME_TRACKING_SITES_H
#define HEAPPROF_RUNTIME_TRACKING_SITES_H

#include "runtime/Options.h"
#include "runtime/platform/Cpu.h"
#include "runtime/platform/Unwinder.h"
#include "runtime/support/HashMap.h"
#include "runtime/support/StableArray.h"
#include "runtime/tracking/Contexts.h"
#include "runtime/tracking/Figures.h"
#include "runtime/tracking/ObjectTable.h"
#include "runtime/tracking/Peak.h"
#include "runtime/tracking/StackMemo.h"
#include "runtime/tracking/Usage.h"

#include <atomic>
#include <cstdint>

namespace heapprof::rt {

class SiteCache;

struct Site {
  // Other threads use this cache line, and no other.
  const SiteCache *Owner;
  uint32_t Id;
  ContextId Context;
  std::atomic<uint64_t> FreedElsewhere;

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
  static void restartAfterFork() { FirstOwn = std::max(All.size(), 1U); }

  /// Visits the sites that are not inherited.
  template <typename Visitor> static void forEach(Visitor Visit) {
    for (uint32_t Id = FirstOwn; Id < All.size(); ++Id)
      Visit(All[Id]);
  }

  /// Returns null if there is room only for the threads' overflow sites.
  static Site *create(const SiteCache &Owner, ContextId Context);

private:
  static constexpr size_t MaxSites = size_t{1} << Object::SiteBits;

  /// Site 0 is not used.
  static inline StableArray<Site, MaxSites> All;
  static inline uint32_t FirstOwn = 1;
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
  /// A 64-bit hash of the return addresses. The odds that any two of a million
  /// stacks share one are 1 in 30 million.
  struct StackKey {
    uint64_t Hash;

    uint64_t hash() const { return Hash; }
    bool operator==(const StackKey &) const = default;
  };

  /// The stacks that are alike once each return address is kept only where it
  /// first appears. A tree of depth N is built on 2^N of them.
  struct Recursion {
    /// Later stacks share one context, that of the folded stack.
    static constexpr unsigned MaxExactStacks = 64;

    unsigned NumStacks;
    Site *Folded;
  };

  Site &walk(platform::Frame Caller, platform::AddressRange Stack);
  Site &forNewStack(platform::Frame Caller, platform::AddressRange Stack,
                    StackKey Key);
  Site &forAddresses(std::span<const uintptr_t> Addresses, uint32_t Flags);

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
