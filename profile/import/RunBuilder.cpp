//===- RunBuilder.cpp - Make a profile of another tool's run --------------===//

#include "profile/import/RunBuilder.h"
#include "profile/io/InputLimits.h"
#include "profile/model/KnownCode.h"

using namespace llvm;
using namespace heapprof;

/// Other profilers also record the frames within jemalloc and tcmalloc.
static bool isInAllocator(StringRef Name) {
  if (isAllocationFunction(Name))
    return true;
  for (StringRef Prefix :
       {"_rjem_", "_ZN8tcmalloc", "tcmalloc::", "_Z7newImplILb",
        "_ZL13fallback_implILb", "_Z13fallback_implILb"})
    if (Name.starts_with(Prefix))
      return true;
  Name = dropAliasPrefixes(Name);
  Name.consume_front("je_");
  Name.consume_front("tc_");
  // No name below is longer. A suffix, such as ".cold", marks a compiled copy.
  Name = Name.take_front(32).split('.').first;
  return isMallocFamily(Name) ||
         is_contained({"mallocx", "rallocx", "xallocx", "do_rallocx",
                       "malloc_default", "prof_backtrace",
                       "prof_backtrace_impl", "prof_tctx_create"},
                      Name);
}

RunBuilder::Call RunBuilder::addCall(const Frame &F) {
  return {Builder.addFrame(F), isInAllocator(string(F.Function))};
}

RunBuilder::Stack RunBuilder::push(Stack Callers, const InlineChain &Chain) {
  bool Inlined = false;
  bool InAllocator = false;
  for (const Call &C : reverse(Chain)) {
    Callers.Leaf = Builder.addNode({Callers.Leaf, C.Id, Inlined});
    Inlined = true;
    InAllocator |= C.InAllocator;
    if (!InAllocator)
      Callers.Site = Callers.Leaf;
  }
  return Callers;
}

Figures RunBuilder::noFigures() const {
  Figures F;
  F.Accesses.reset();
  F.Unmeasured = Unmeasured;
  return F;
}

uint32_t RunBuilder::contextOf(Stack S, StackKind Kind) {
  auto [It, IsNew] = Indices.try_emplace({S.Site, Kind}, Contexts.size());
  if (IsNew)
    Contexts.push_back({S.Site, Kind, noFigures()});
  return It->second;
}

Expected<Profile> RunBuilder::finish(Run R, uint64_t FileSize) && {
  erase_if(Contexts,
           [None = noFigures()](const Context &C) { return C.Stats == None; });
  R.Unmeasured = Unmeasured;
  R.Sum = addUp(R, Contexts);
  if (Error E = Builder.addRuns(R, Contexts))
    return E;
  Contexts = {};
  Profile P = std::move(Builder).finish();
  if (Error E = checkExpansion(P, FileSize))
    return E;
  return P;
}
