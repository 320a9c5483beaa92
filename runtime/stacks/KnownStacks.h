//===- KnownStacks.h - The stacks that any thread has met -------*- C++ -*-===//
//
// The threads of a server tend to meet the same stacks. This spares all but the
// first of them the tree of contexts, which has a single lock. A process with
// one thread has no use for it.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_RUNTIME_STACKS_KNOWNSTACKS_H
#define HEAPPROF_RUNTIME_STACKS_KNOWNSTACKS_H

#include "runtime/arch/Arch.h"
#include "runtime/stacks/Contexts.h"
#include "runtime/support/HashMap.h"
#include "runtime/support/Lock.h"

#include <optional>

namespace heapprof::rt {

/// A 64-bit hash of the return addresses. The odds that any two of a million
/// stacks share one are 1 in 30 million.
struct StackKey {
  uint64_t Hash;

  uint64_t hash() const { return Hash; }
  bool operator==(const StackKey &) const = default;
};

class KnownStacks {
public:
  static std::optional<ContextId> find(StackKey Key) {
    if (os::isSingleThreaded())
      return std::nullopt;
    Shard &Own = shardOf(Key);
    const LockGuard Guard(Own.Guard);
    const ContextId Found = Own.Map.lookup(Key);
    return Found != Contexts::Overflow ? std::optional(Found) : std::nullopt;
  }

  /// \p Context is not the overflow one.
  static void add(StackKey Key, ContextId Context) {
    if (os::isSingleThreaded())
      return;
    Shard &Own = shardOf(Key);
    const LockGuard Guard(Own.Guard);
    if (Own.Map.lookup(Key) == Contexts::Overflow)
      Own.Map.insert(Key, Context);
  }

  /// For when return addresses have changed their meaning.
  static void forget() {
    for (Shard &Each : Shards) {
      const LockGuard Guard(Each.Guard);
      Each.Map.clear();
    }
  }

  static void restartAfterFork() {
    for (Shard &Each : Shards)
      if (Each.Guard.breakAfterFork())
        Each.Map = {};
  }

private:
  static constexpr unsigned ShardBits = 5;

  struct alignas(arch::CacheLineSize) Shard {
    Lock Guard;
    HashMap<StackKey, ContextId> Map;
  };

  static Shard &shardOf(StackKey Key) {
    return Shards[Key.Hash >> (64 - ShardBits)];
  }

  static Shard Shards[1U << ShardBits];
};

inline constinit KnownStacks::Shard KnownStacks::Shards[] = {};

} // namespace heapprof::rt

#endif // HEAPPROF_RUNTIME_STACKS_KNOWNSTACKS_H
