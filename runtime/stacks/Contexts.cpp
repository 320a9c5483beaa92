//===- Contexts.cpp - Every stack that has allocated ----------------------===//

#include "runtime/stacks/Contexts.h"

#include "runtime/os/Modules.h"
#include "runtime/stacks/Unwinder.h"
#include "runtime/support/HashIndex.h"
#include "runtime/support/HashMap.h"
#include "runtime/support/Lock.h"

#include <algorithm>
#include <iterator>

// The bounds of the code that interpose/ puts between the program and libc.
// NOLINTBEGIN(*-reserved-identifier,*-identifier-naming)
extern "C" const char __start_heapprof_interceptors
    [[gnu::visibility("hidden")]];
extern "C" const char __stop_heapprof_interceptors
    [[gnu::visibility("hidden")]];
// NOLINTEND(*-reserved-identifier,*-identifier-naming)

namespace heapprof::rt {

using os::LoadedModule;

namespace {
struct NodeKey : raw::Node {
  uint64_t hash() const {
    return mix(mix(0, (uint64_t{Caller} << 32) | Module), Address);
  }
  bool operator==(const NodeKey &Other) const {
    return Caller == Other.Caller && Module == Other.Module &&
           Address == Other.Address;
  }
};
} // namespace

static NodeKey keyOfNode(uint32_t Id) { return {Contexts::Nodes[Id - 1]}; }

static NumberKey keyOfContext(uint32_t Leaf, uint32_t Flags) {
  return {(uint64_t{Flags} << 32) | Leaf};
}

static NumberKey keyOfKnownContext(ContextId Id) {
  return keyOfContext(Contexts::All[Id].Leaf, Contexts::All[Id].Flags);
}

static Lock TreeLock;
static Arena Strings;
/// From a loaded module's identity to its index plus one.
static HashMap<NumberKey, uint32_t> LoadedModules;
/// The new frames of a stack get consecutive nodes, so most nodes directly
/// follow their caller. Only the others are in this index.
static HashIndex<keyOfNode> NodeIds;
static HashIndex<keyOfKnownContext> ContextIds;

/// The outer frames of the last stack, outermost first. Most of the next one's
/// are the same.
static struct {
  uintptr_t ReturnAddress;
  uint32_t Node;
} LastStack[256];
static size_t LastDepth = 0;

static std::string_view save(Arena &Memory, std::string_view String) {
  char *Copy = Memory.allocate<char>(String.size());
  std::copy(String.begin(), String.end(), Copy);
  return {Copy, String.size()};
}

static uint32_t internModule(const LoadedModule &Loaded) {
  if (const uint32_t Known = LoadedModules.lookup({Loaded.identity()}))
    return Known - 1;

  const std::string_view Name = Loaded.name();
  const std::string_view BuildId = Loaded.buildId();
  auto &Modules = Contexts::Modules;
  uint32_t Index = 0;
  // Without a build ID, this tells apart two files of one relative name.
  const uintptr_t UnwindIndex =
      reinterpret_cast<uintptr_t>(Loaded.unwindIndex()) - Loaded.bias();
  while (Index < Modules.size() &&
         (Modules[Index].Name != Name || Modules[Index].BuildId != BuildId ||
          (BuildId.empty() && Loaded.unwindIndex() &&
           Modules[Index].UnwindIndex != UnwindIndex)))
    ++Index;
  if (Index == Modules.size() && Index != raw::Node::NoModule) {
    const std::string_view Saved = save(Strings, Name);
    Modules.append(
        {Saved, Saved, save(Strings, BuildId),
         Loaded.instrumentationVersion() != 0 ? raw::Module::Instrumented : 0,
         Name.starts_with('/') ? 0 : Loaded.begin(), UnwindIndex});
  }
  LoadedModules.insert({Loaded.identity()}, Index + 1);
  return Index;
}

static raw::Node nodeFor(uint32_t Caller, uintptr_t ReturnAddress) {
  const uintptr_t Call = ReturnAddress - 1;
  if (const auto Loaded = LoadedModule::containing(Call))
    if (const uint32_t Index = internModule(*Loaded);
        Index != raw::Node::NoModule)
      return {Caller, Index, Call - Loaded->bias()};
  return {Caller, raw::Node::NoModule, Call};
}

static uint32_t findNode(const NodeKey &Key) {
  const uint32_t Next = Key.Caller + 1;
  return Next <= Contexts::Nodes.size() && keyOfNode(Next) == Key
             ? Next
             : NodeIds.lookup(Key);
}

static uint32_t addNode(const NodeKey &Key) {
  const uint32_t Id = Contexts::Nodes.append(Key) + 1;
  if (Id != Key.Caller + 1)
    NodeIds.insert(Id);
  return Id;
}

bool Contexts::isInterceptor(uintptr_t Address) {
  return AddressRange{
      reinterpret_cast<uintptr_t>(&__start_heapprof_interceptors),
      reinterpret_cast<uintptr_t>(&__stop_heapprof_interceptors)}
      .contains(Address);
}

static void addFirstEntries() {
  if (Contexts::All.size() != 0)
    return;
  if (const auto Executable = LoadedModule::executable())
    internModule(*Executable);
  Contexts::All.append({raw::Node::None, raw::Context::Overflow});
}

void Contexts::start() {
  const LockGuard Guard(TreeLock);
  addFirstEntries();
  Modules[0].Path = os::executedName();
  resolvePaths();
}

ContextId Contexts::intern(std::span<const uintptr_t> ReturnAddresses,
                           uint32_t Flags, bool IsRecursive) {
  const LockGuard Guard(TreeLock);
  addFirstEntries();
  const bool Full = All.size() > TheOptions.MaxContexts ||
                    Nodes.size() + ReturnAddresses.size() > MaxNodes;

  uint32_t Leaf = raw::Node::None;
  for (size_t Depth = 0; Depth < ReturnAddresses.size(); ++Depth) {
    const uintptr_t Address =
        ReturnAddresses[ReturnAddresses.size() - 1 - Depth];
    if (Depth < LastDepth && LastStack[Depth].ReturnAddress == Address) {
      Leaf = LastStack[Depth].Node;
      continue;
    }
    if (!isInterceptor(Address - 1)) {
      const NodeKey Key = {nodeFor(Leaf, Address)};
      Leaf = findNode(Key);
      if (Leaf == raw::Node::None && Full)
        return Overflow;
      if (Leaf == raw::Node::None)
        Leaf = addNode(Key);
    }
    if (Depth < std::size(LastStack)) {
      LastStack[Depth] = {Address, Leaf};
      LastDepth = Depth + 1;
    }
  }

  ContextId Id = ContextIds.lookup(keyOfContext(Leaf, Flags));
  if (Id == Overflow && !Full) {
    Id = All.append({Leaf, Flags});
    ContextIds.insert(Id);
    NumRecursive += IsRecursive;
  }
  return Id;
}

void Contexts::restartAfterFork() {
  // A child's stacks are not to be folded for what its parent did.
  NumRecursive = 0;
  if (!TreeLock.breakAfterFork())
    return;
  // The tables are whole, but their indices may not be. Without those a stack
  // is entered again, and the reader folds the two.
  Strings = {};
  LoadedModules = {};
  NodeIds = {};
  ContextIds = {};
  LastDepth = 0;
}

bool Contexts::hasRelativePaths() {
  for (uint32_t Index = 0; Index < Modules.size(); ++Index)
    if (Modules[Index].Unresolved != 0)
      return true;
  return false;
}

void Contexts::resolvePaths() {
  static Arena Paths;
  static char Buffer[2 * MaxPathSize];
  for (uint32_t Index = 0; Index < Modules.size(); ++Index) {
    Module &Each = Modules[Index];
    if (Each.Unresolved == 0)
      continue;
    if (const std::string_view Path =
            os::fileMappedAt(Each.Unresolved, Buffer, sizeof Buffer);
        !Path.empty()) {
      Each.Path = save(Paths, Path);
      Each.Unresolved = 0;
    }
  }
}

void Contexts::forgetAddresses() {
  const LockGuard Guard(TreeLock);
  LoadedModules.clear();
  LastDepth = 0;
  for (uint32_t Index = 0; Index < Modules.size(); ++Index)
    if (!LoadedModule::containing(Modules[Index].Unresolved))
      Modules[Index].Unresolved = 0;
  Unwinder::forgetRules();
  // Stack hashes start from this, so it must not resemble an address.
  Generation = mix(generation(), 1);
}

} // namespace heapprof::rt
