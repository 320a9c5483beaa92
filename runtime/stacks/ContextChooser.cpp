//===- ContextChooser.cpp - Keeps a stack whole, or folds it --------------===//

#include "runtime/stacks/ContextChooser.h"

#include "runtime/support/Options.h"

#include <algorithm>
#include <iterator>

namespace heapprof::rt {

static constexpr size_t NoLimit = SIZE_MAX;

namespace {
struct Stage {
  /// It begins once recursion has made this many times `fold_after` contexts.
  uint64_t Start;
  /// How many frames a folded form keeps besides its base.
  size_t Limit;
};
} // namespace

static constexpr Stage Stages[] = {{0, NoLimit}, {1, NoLimit}, {4, 8},
                                   {5, 4},       {6, 2},       {7, 1}};

static size_t currentStage() {
  const uint32_t Made = Contexts::numRecursive();
  size_t Index = 0;
  while (Index + 1 < std::size(Stages) &&
         Made >= Stages[Index + 1].Start * TheOptions.FoldAfter)
    ++Index;
  return Index;
}

bool ContextChooser::isShortening() {
  return Stages[currentStage()].Limit != NoLimit;
}

StackKey ContextChooser::keyOfFolded(const CallStack &Stack,
                                     size_t Limit) const {
  if (Limit == NoLimit)
    return {Recursion.hashOfFolded() + Stack.hashOfOuter(0) +
            Stack.isComplete()};
  // The base is hashed inwards and the rest outwards, so this marks the turn.
  uint64_t Hash = mix(Stack.hashOfOuter(Recursion.baseDepth()), 2);
  Recursion.forEachFolded(
      Limit, [&](uintptr_t Address) { Hash = mix(Hash, Address); });
  return {Hash + Stack.isComplete()};
}

ContextId ContextChooser::intern(const CallStack &Stack, uint32_t Flags,
                                 size_t NumOuter, size_t Limit) {
  if (Addresses.size() < Stack.depth())
    Addresses.reset(TheOptions.MaxFrames);
  size_t Count = 0;
  Recursion.forEachFolded(
      Limit, [&](uintptr_t Address) { Addresses[Count++] = Address; });
  while (NumOuter != 0)
    Addresses[Count++] = Stack.returnAddress(--NumOuter);
  return Contexts::intern({Addresses.data(), Count}, Flags,
                          Recursion.isRecursive());
}

/// For a recursive stack none of whose folded forms has a context.
ContextId ContextChooser::add(const CallStack &Stack, uint32_t Flags,
                              size_t Current) {
  const StackKey Form = keyOfFolded(Stack, Stages[Current].Limit);
  if (const uint32_t NumWhole = WholeStacks.lookup(Form);
      Current == 0 && NumWhole < MaxWholeStacks) {
    const ContextId Whole = intern(Stack, Flags, Stack.depth(), /*Limit=*/0);
    if (Whole != Contexts::Overflow)
      WholeStacks.set(Form, NumWhole + 1);
    return Whole;
  }
  const std::optional<ContextId> Known = KnownStacks::find(Form);
  const ContextId Folded =
      Known ? *Known
            : intern(Stack, Flags | raw::Context::Folded, Recursion.baseDepth(),
                     Stages[Current].Limit);
  if (Folded == Contexts::Overflow)
    return Folded;
  if (!Known)
    KnownStacks::add(Form, Folded);
  FoldedContexts.insert(Form, Folded);
  return Folded;
}

ContextId ContextChooser::choose(const CallStack &Stack, uint32_t Flags) {
  Flags |= Stack.isComplete() ? 0 : raw::Context::Truncated;
  Recursion.update(Stack);
  if (!Recursion.isRecursive())
    return intern(Stack, Flags, Stack.depth(), /*Limit=*/0);

  if (const ContextId Known =
          FoldedContexts.lookup(keyOfFolded(Stack, NoLimit)))
    return Known;
  const size_t Current = currentStage();
  for (size_t Each = 0; Each <= Current; ++Each)
    if (Stages[Each].Limit != NoLimit)
      if (const ContextId Known =
              FoldedContexts.lookup(keyOfFolded(Stack, Stages[Each].Limit)))
        return Known;
  return add(Stack, Flags, Current);
}

} // namespace heapprof::rt
