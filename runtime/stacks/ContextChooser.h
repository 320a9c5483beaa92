//===- ContextChooser.h - Keeps a stack whole, or folds it ------*- C++ -*-===//
//
// A stack without recursion always has a context of its own. But a tree of
// depth N is built on 2^N stacks, and a parser has a stack for each shape of
// its input. So recursive stacks come to share the context of a folded form;
// see Repeats.h.
//
// The more contexts recursion has made in the process, the less a new one
// keeps. The process goes through *stages*, whose lengths follow from
// `fold_after`:
//
//     Stage    A new recursive stack gets
//     0        Its own context, if few others have had the same folded form
//     1        The context of its folded form
//     2 and on That of its folded form with a limit, which each stage lowers
//
// A stack stays with the context that its thread first gave it, so the forms of
// earlier stages are tried first.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_RUNTIME_STACKS_CONTEXTCHOOSER_H
#define HEAPPROF_RUNTIME_STACKS_CONTEXTCHOOSER_H

#include "runtime/stacks/CallStack.h"
#include "runtime/stacks/Contexts.h"
#include "runtime/stacks/KnownStacks.h"
#include "runtime/stacks/Repeats.h"
#include "runtime/support/HashMap.h"
#include "runtime/support/ScratchArray.h"

#include <cstddef>
#include <cstdint>

namespace heapprof::rt {

/// Belongs to one thread.
class ContextChooser {
public:
  /// How many stacks of one folded form a thread may keep whole.
  static constexpr uint32_t MaxWholeStacks = 64;

  /// \p Flags are raw::Context's. The caller must remember each stack that gets
  /// a context of its own, since it might be folded if it came here again.
  ContextId choose(const CallStack &Stack, uint32_t Flags);

  /// Whether the process has reached a stage with a limit.
  static bool isShortening();

  /// For when return addresses have changed their meaning.
  void forget() {
    WholeStacks.clear();
    FoldedContexts.clear();
  }

private:
  StackKey keyOfFolded(const CallStack &Stack, size_t Limit) const;
  ContextId add(const CallStack &Stack, uint32_t Flags, size_t Current);
  /// Interns the outermost \p NumOuter frames, with up to \p Limit frames of
  /// the folded form within them.
  ContextId intern(const CallStack &Stack, uint32_t Flags, size_t NumOuter,
                   size_t Limit);

  Repeats Recursion;
  /// By folded form, how many stacks were kept whole.
  HashMap<StackKey, uint32_t> WholeStacks;
  /// By folded form, with any limit.
  HashMap<StackKey, ContextId> FoldedContexts;
  ScratchArray<uintptr_t> Addresses;
};

} // namespace heapprof::rt

#endif // HEAPPROF_RUNTIME_STACKS_CONTEXTCHOOSER_H
