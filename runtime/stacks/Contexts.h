//===- Contexts.h - Every stack that has allocated --------------*- C++ -*-===//
//
// The stacks form one tree, in terms of modules and offsets, so they stay right
// when a library is unloaded. A thread comes here the first time it meets a
// stack. Entries can be read without the lock.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_RUNTIME_STACKS_CONTEXTS_H
#define HEAPPROF_RUNTIME_STACKS_CONTEXTS_H

#include "format/RawProfile.h"
#include "runtime/support/Options.h"
#include "runtime/support/StableArray.h"

#include <cstdint>
#include <span>
#include <string_view>

namespace heapprof::rt {

using ContextId = uint32_t;

class Contexts {
public:
  /// Takes the stacks that come after the limit.
  static constexpr ContextId Overflow = 0;

  struct Module {
    /// What it was loaded by.
    std::string_view Name;
    std::string_view Path;
    std::string_view BuildId;
    uint64_t Flags;
    /// While Path is relative, an address within the module.
    uintptr_t Unresolved;
    uintptr_t UnwindIndex;
  };

  struct Context {
    uint32_t Leaf;
    uint32_t Flags;
    /// These two are left to Accounts, which changes them atomically.
    uint32_t FirstAccount = 0;
    uint32_t LastAccount = 0;
  };

  /// \p ReturnAddresses begins with the innermost. \p Flags are raw::Context's.
  /// \p IsRecursive tells of the stack as it was before any folding.
  static ContextId intern(std::span<const uintptr_t> ReturnAddresses,
                          uint32_t Flags, bool IsRecursive);

  /// How many contexts this process has made for recursive stacks.
  static uint32_t numRecursive() {
    return NumRecursive.load(std::memory_order_relaxed);
  }

  /// Whether code stands in for a library function, and is left out of stacks.
  static bool isInterceptor(uintptr_t Address);

  /// Must be called before the tables below are read.
  static void start();

  static void restartAfterFork();

  /// Replaces relative paths in Modules, as far as those are still loaded. That
  /// may open a file, which an allocation must not. Not reentrant.
  static void resolvePaths();
  static bool hasRelativePaths();

  /// To be called after code is unloaded.
  static void forgetAddresses();
  /// Changes whenever a return address may have changed its meaning.
  static uint64_t generation() {
    return Generation.load(std::memory_order_relaxed);
  }

  static constexpr size_t MaxNodes = size_t{1} << 25;

  static inline StableArray<Module, raw::Node::NoModule> Modules;
  /// Node N is at index N - 1.
  static inline StableArray<raw::Node, MaxNodes> Nodes;
  static inline StableArray<Context, ContextLimit::Max + 1> All;

private:
  static inline std::atomic<uint64_t> Generation;
  static inline std::atomic<uint32_t> NumRecursive;
};

} // namespace heapprof::rt

#endif // HEAPPROF_RUNTIME_STACKS_CONTEXTS_H
