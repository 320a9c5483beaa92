//===- SiteMatcher.cpp - From source locations to sites -------------------===//

#include "instrumentation-pass/hints/SiteMatcher.h"
#include "instrumentation-pass/counting/CallSites.h"
#include "instrumentation-pass/hints/CallAlignment.h"
#include "profile/model/KnownCode.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/Path.h"
#include <map>

using namespace llvm;

namespace heapprof::hints {

static StringRef calleeName(const CallBase &Call) {
  const auto *Callee = dyn_cast<GlobalValue>(Call.getCalledOperand());
  return Callee ? sourceName(Callee->getName()) : StringRef();
}

bool callsOperatorNew(const CallBase &Call) {
  StringRef Name = calleeName(Call);
  if (!Name.consume_front("_Znwm") && !Name.consume_front("_Znam"))
    return false;
  Name.consume_front("St11align_val_t");
  Name.consume_front("RKSt9nothrow_t");
  return Name.empty();
}

bool callsAllocator(const CallBase &Call) {
  return callsOperatorNew(Call) || isMallocFamily(calleeName(Call));
}

static StringRef nameOf(const DISubprogram &Function) {
  return sourceName(Function.getLinkageName().empty()
                        ? Function.getName()
                        : Function.getLinkageName());
}

/// \p F's calls in the file \p FileName, in order.
static std::vector<SourceCall> callsOf(const Function &F, StringRef FileName) {
  std::map<std::pair<int32_t, uint32_t>, SourceCall> Calls;
  for (const Instruction &I : instructions(F)) {
    const auto *Call = dyn_cast<CallBase>(&I);
    const DILocation *Location = I.getDebugLoc();
    if (!Call || !isRealCall(*Call) || !Location || Location->getLine() == 0 ||
        Location->getInlinedAt() ||
        (!FileName.empty() &&
         sys::path::filename(Location->getFilename()) != FileName))
      continue;
    const auto Offset = static_cast<int32_t>(Location->getLine() -
                                             F.getSubprogram()->getLine());
    SourceCall &Place = Calls[{Offset, Location->getColumn()}];
    Place.LineOffset = Offset;
    Place.Column = Location->getColumn();
    if (const auto *Callee = dyn_cast<GlobalValue>(Call->getCalledOperand())) {
      Place.Callees.push_back(calleeName(*Call));
      Place.HasExternalCall |= Callee->isDeclarationForLinker();
      Place.HasAllocation |= callsAllocator(*Call);
    } else {
      Place.HasIndirectCall = true;
    }
  }
  const auto InOrder = make_second_range(Calls);
  return {InOrder.begin(), InOrder.end()};
}

/// \p Candidates are all the sites in functions with the name of \p F.
void SiteMatcher::matchFunction(const Function &F,
                                ArrayRef<SiteId> Candidates) {
  MapVector<StringRef, SmallVector<const CallSite *>> ByFile;
  for (const SiteId Id : Candidates)
    ByFile[Sites[Id].FileName].push_back(&Sites[Id]);

  const DISubprogram &Subprogram = *F.getSubprogram();
  for (auto &[FileName, Profiled] : ByFile) {
    std::vector<SourceCall> Source = callsOf(F, FileName);
    if (Source.empty() &&
        FileName != sys::path::filename(Subprogram.getFilename())) {
      // Either this is a namesake in another file, or the function has moved.
      if (F.hasLocalLinkage() || F.getName() == "main" || ByFile.size() > 1)
        continue;
      Source = callsOf(F, /*FileName=*/{});
    }

    sort(Profiled, [](const CallSite *A, const CallSite *B) {
      return std::tie(A->LineOffset, A->Column) <
             std::tie(B->LineOffset, B->Column);
    });
    NumExpected += Profiled.size();
    for (const auto [Site, Partner] :
         zip(Profiled, alignCalls(Profiled, Source))) {
      if (!Partner)
        continue;
      const SourceCall &Call = Source[*Partner];
      Matches[{nameOf(Subprogram), Subprogram.getLine() + Call.LineOffset,
               Call.Column}] = Site - Sites.begin();
      ++NumFound;
    }
  }
}

SiteMatcher::SiteMatcher(const Module &M, ArrayRef<CallSite> Sites)
    : Sites(Sites) {
  DenseMap<StringRef, SmallVector<SiteId>> Candidates;
  for (const Function &F : M)
    if (!F.isDeclaration() && F.getSubprogram())
      Candidates.try_emplace(nameOf(*F.getSubprogram()));

  const StringRef OwnFile = sys::path::filename(M.getSourceFileName());
  unsigned NumInMissingFunctions = 0;
  for (const auto &[Id, Site] : enumerate(Sites)) {
    if (const auto It = Candidates.find(Site.Function); It != Candidates.end())
      It->second.push_back(Id);
    else if (Site.FileName == OwnFile)
      ++NumInMissingFunctions;
  }

  // The helpers that clang makes for a coroutine share its name, and follow it.
  for (const Function &F : M)
    if (!F.isDeclaration() && F.getSubprogram())
      matchFunction(F,
                    std::exchange(Candidates[nameOf(*F.getSubprogram())], {}));
  // With no function in common, the profile's file merely has the same name.
  if (NumExpected != 0)
    NumExpected += NumInMissingFunctions;
}

SiteId SiteMatcher::siteAt(const DILocation *Location) const {
  if (!Location)
    return NoSite;
  const auto Found =
      Matches.find({nameOf(*Location->getScope()->getSubprogram()),
                    Location->getLine(), Location->getColumn()});
  return Found != Matches.end() ? Found->second : NoSite;
}

SmallVector<SiteId> SiteMatcher::chainAt(const DILocation *Location) const {
  SmallVector<SiteId> Chain;
  for (; Location; Location = Location->getInlinedAt())
    if (const SiteId Site = siteAt(Location); Site != NoSite)
      Chain.push_back(Site);
  std::reverse(Chain.begin(), Chain.end());
  return Chain;
}

} // namespace heapprof::hints
