//===- SiteMatcher.cpp - From source locations to sites -------------------===//

#include "instrumentation-pass/hints/SiteMatcher.h"
#include "instrumentation-pass/counting/CallSites.h"
#include "instrumentation-pass/hints/CallAlignment.h"
#include "profile/model/KnownCode.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/Path.h"
#include <algorithm>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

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

/// Spells the path of \p Scope's file as a profile does.
static std::string pathOf(const DIScope &Scope) {
  SmallString<128> Path;
  if (!sys::path::is_absolute(Scope.getFilename()))
    Path = Scope.getDirectory();
  sys::path::append(Path, Scope.getFilename());
  sys::path::remove_dots(Path, /*remove_dot_dot=*/true);
  return std::string(Path);
}

/// Returns a scope of \p F that is in a file named \p FileName, or null.
static const DIScope *scopeInFile(const Function &F, StringRef FileName) {
  if (sys::path::filename(F.getSubprogram()->getFilename()) == FileName)
    return F.getSubprogram();
  for (const Instruction &I : instructions(F))
    if (const DILocation *Location = I.getDebugLoc();
        Location && !Location->getInlinedAt() &&
        sys::path::filename(Location->getFilename()) == FileName)
      return Location->getScope();
  return nullptr;
}

/// What one file has of a function. That is all of it, unless its body has an
/// `#include` or a `#line`.
struct SiteMatcher::FunctionPart {
  const Function *F = nullptr;
  std::vector<SourceCall> Calls;
  /// The sites with the same names of function and file, by their file's path.
  MapVector<StringRef, SmallVector<const CallSite *>> Profiled;
};

namespace {
/// The evidence that a profiled file is a file of this module.
struct Resemblance {
  bool SamePath = false;
  bool SharesExternalFunction = false;
  unsigned NumSharedFolders = 0;
  unsigned NumSharedFunctions = 0;

  auto rank() const {
    return std::tuple(SamePath, SharesExternalFunction, NumSharedFolders,
                      NumSharedFunctions);
  }
};
} // namespace

/// Whether a move of the whole tree, `main` included, explains the two paths.
static bool hasMovedWithTree(StringRef From, StringRef To,
                             ArrayRef<StringRef> MainPaths) {
  const PathDifference Move(From, To);
  return Move.NumSharedFolders != 0 && any_of(MainPaths, [&](StringRef Main) {
           return Main.starts_with(Move.FromRoot);
         });
}

void SiteMatcher::matchPart(const FunctionPart &Part, StringRef ProfiledPath,
                            bool OnlyIfComplete) {
  SmallVector<const CallSite *> Profiled = Part.Profiled.lookup(ProfiledPath);
  sort(Profiled, [](const CallSite *A, const CallSite *B) {
    return std::tie(A->LineOffset, A->Column) <
           std::tie(B->LineOffset, B->Column);
  });
  const auto Partners = alignCalls(Profiled, Part.Calls);
  if (OnlyIfComplete && is_contained(Partners, std::nullopt))
    return;

  const DISubprogram &Subprogram = *Part.F->getSubprogram();
  NumExpected += Profiled.size();
  for (const auto [Site, Partner] : zip(Profiled, Partners)) {
    if (!Partner)
      continue;
    const SourceCall &Call = Part.Calls[*Partner];
    Matches[{nameOf(Subprogram), Subprogram.getLine() + Call.LineOffset,
             Call.Column}] = Site - Sites.begin();
    ++NumFound;
  }
}

/// \p Namesakes are the sites in all profiled files with the name in \p Path.
/// \p IsOwnFile is false for a header, of which a module may use only a part.
void SiteMatcher::matchFile(StringRef Path, ArrayRef<FunctionPart> Parts,
                            ArrayRef<const CallSite *> Namesakes,
                            bool IsOwnFile) {
  MapVector<StringRef, Resemblance> Candidates;
  for (const CallSite *Site : Namesakes)
    Candidates[Site->FilePath];
  for (const FunctionPart &Part : Parts) {
    for (const StringRef From : make_first_range(Part.Profiled)) {
      Candidates[From].SharesExternalFunction |= !Part.F->hasLocalLinkage();
      ++Candidates[From].NumSharedFunctions;
    }
  }
  if (Candidates.empty())
    return;
  for (auto &[From, Evidence] : Candidates) {
    // A plan without paths has only the file's name to go by.
    Evidence.SamePath = From == Path || From.empty();
    Evidence.NumSharedFolders = PathDifference(From, Path).NumSharedFolders;
  }
  const auto RankOf = [&](StringRef From) {
    return Candidates.lookup(From).rank();
  };
  const auto BestOf = [&](const auto &ByPath) {
    return std::max_element(ByPath.begin(), ByPath.end(),
                            [&](const auto &A, const auto &B) {
                              return RankOf(A.first) < RankOf(B.first);
                            })
        ->first;
  };

  const StringRef Origin = BestOf(Candidates);
  const Resemblance Best = Candidates.lookup(Origin);
  const bool IsCertain = Best.SamePath || Best.SharesExternalFunction ||
                         hasMovedWithTree(Origin, Path, MainPaths);
  const auto NumMissing = count_if(Namesakes, [&](const CallSite *Site) {
    return IsOwnFile && Site->FilePath == Origin &&
           !SitesByFunction.contains(Site->Function);
  });
  const bool HasRival = any_of(Candidates, [&](const auto &Other) {
    return Other.first != Origin && Other.second.rank() == Best.rank();
  });
  if (IsCertain)
    NumInMissingFunctions += NumMissing;

  // A file that may be a mere namesake is trusted only where it fits exactly,
  // and never makes the profile look stale.
  for (const FunctionPart &Part : Parts) {
    if (!Part.F->hasLocalLinkage())
      matchPart(Part, BestOf(Part.Profiled), /*OnlyIfComplete=*/false);
    else if (IsCertain || (NumMissing == 0 && !HasRival))
      matchPart(Part, Origin, /*OnlyIfComplete=*/!IsCertain);
  }
}

/// Adds the parts of \p F to \p Files. A function that has moved to a file of
/// another name is matched at once, as no file's origin bears on it.
void SiteMatcher::addFunction(const Function &F, PartsByPath &Files) {
  const DISubprogram &Subprogram = *F.getSubprogram();
  Files.try_emplace(pathOf(Subprogram));
  MapVector<StringRef, FunctionPart> Parts;
  for (const CallSite *Site : SitesByFunction[nameOf(Subprogram)])
    Parts[Site->FileName].Profiled[Site->FilePath].push_back(Site);

  const bool MayHaveMoved =
      !F.hasLocalLinkage() && F.getName() != "main" && Parts.size() == 1;
  for (auto &[FileName, Part] : Parts) {
    Part.F = &F;
    if (const DIScope *Scope = scopeInFile(F, FileName)) {
      Part.Calls = callsOf(F, FileName);
      Files[pathOf(*Scope)].push_back(std::move(Part));
    } else if (MayHaveMoved) {
      Part.Calls = callsOf(F, /*FileName=*/{});
      matchPart(Part, Part.Profiled.front().first, /*OnlyIfComplete=*/false);
    }
  }
}

SiteMatcher::SiteMatcher(const Module &M, ArrayRef<CallSite> Sites)
    : Sites(Sites) {
  // The helpers that clang makes for a coroutine share its name, and follow it.
  std::vector<const Function *> Defined;
  for (const Function &F : M)
    if (!F.isDeclaration() && F.getSubprogram() &&
        SitesByFunction.try_emplace(nameOf(*F.getSubprogram())).second)
      Defined.push_back(&F);

  DenseMap<StringRef, SmallVector<const CallSite *>> SitesByFileName;
  DenseSet<StringRef> SeenMainPaths;
  for (const CallSite &Site : Sites) {
    SitesByFileName[Site.FileName].push_back(&Site);
    if (const auto It = SitesByFunction.find(Site.Function);
        It != SitesByFunction.end())
      It->second.push_back(&Site);
    if (Site.Function == "main" && SeenMainPaths.insert(Site.FilePath).second)
      MainPaths.push_back(Site.FilePath);
  }

  PartsByPath Files;
  for (const Function *F : Defined)
    addFunction(*F, Files);

  const StringRef OwnName = sys::path::filename(M.getSourceFileName());
  for (const auto &[Path, Parts] : Files)
    if (const StringRef Name = sys::path::filename(Path);
        Name == OwnName || !Parts.empty())
      matchFile(Path, Parts, SitesByFileName[Name], Name == OwnName);
  // With no function in common, the file may be built for another purpose.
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
