//===- Remarks.cpp - Says what was hinted, and why ------------------------===//

#include "instrumentation-pass/hints/Remarks.h"
#include "instrumentation-pass/counting/CallSites.h"
#include "instrumentation-pass/hints/SiteMatcher.h"
#include "profile/model/Plan.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace heapprof::hints {

static constexpr char PassName[] = "heap-profile";

namespace {

struct Verdict {
  bool Hinted;
  std::string Text;
};

class Explainer {
public:
  explicit Explainer(ArrayRef<Decision> Decisions) : All(Decisions) {
    for (const Decision &D : Decisions) {
      ByInnermost[D.Path.front()].push_back(&D);
      if (D.Where.isHint())
        HintsByOutermost[D.Path.back()].push_back(&D);
    }
  }

  std::optional<Verdict> explain(SiteId Site, bool Allocates) const;

private:
  static std::string classesOf(ArrayRef<const Decision *> Decisions) {
    SmallVector<StringRef> Names;
    for (const Decision *D : Decisions)
      if (!is_contained(Names, D->Where.name()))
        Names.push_back(D->Where.name());
    return join(Names, " or ");
  }

  bool isAlone(const Decision &D) const {
    return D.Where.heat() == Heat::Hot && D.Where.group() != 0 &&
           none_of(All, [&](const Decision &Other) {
             return Other.Where == D.Where && &Other != &D;
           });
  }

  ArrayRef<Decision> All;
  DenseMap<SiteId, SmallVector<const Decision *>> ByInnermost;
  DenseMap<SiteId, SmallVector<const Decision *>> HintsByOutermost;
};

} // namespace

std::optional<Verdict> Explainer::explain(SiteId Site, bool Allocates) const {
  if (Site == NoSite)
    return Allocates ? std::optional(Verdict{false, "it is not in the profile"})
                     : std::nullopt;

  if (const auto Hints = HintsByOutermost.lookup(Site); Hints.size() == 1) {
    const Decision &D = *Hints.front();
    if (D.Undecided)
      return Verdict{true, "mixed: its contexts differ in class, and no caller "
                           "tells them apart"};
    return Verdict{true, formatv("{0}{1}: {2}", D.Where.name(),
                                 isAlone(D) ? ", on pages of its own" : "",
                                 D.Evidence)};
  } else if (!Hints.empty()) { // NOLINT(*-else-after-return)
    return Verdict{true, classesOf(Hints) + ", by the calls that it leads to"};
  }

  const auto Decisions = ByInnermost.lookup(Site);
  if (any_of(Decisions, [](const Decision *D) { return D->Where.isHint(); }))
    return Verdict{true, classesOf(Decisions) + ", by its callers"};
  if (any_of(Decisions, [](const Decision *D) { return D->Undecided; }))
    return Verdict{false, "its contexts differ in class, and no caller tells "
                          "them apart"};
  if (!Decisions.empty())
    return Verdict{false, "the ordinary heap suits it: " +
                              Decisions.front()->Evidence};
  if (Allocates)
    return Verdict{false, "it is too small a part of the profile"};
  return std::nullopt;
}

static void emit(const CallBase &Call, const Verdict &V) {
  if (V.Hinted)
    Call.getContext().diagnose(OptimizationRemark(PassName, "Hinted", &Call)
                               << "hinted " << V.Text);
  else
    Call.getContext().diagnose(
        OptimizationRemarkMissed(PassName, "NotHinted", &Call)
        << "not hinted: " << V.Text);
}

void emitRemarks(Module &M, ArrayRef<Decision> Decisions,
                 const SiteMatcher &Matcher, bool OnlyOperatorNew) {
  LLVMContext &Context = M.getContext();
  if (!Context.getLLVMRemarkStreamer() &&
      !Context.getDiagHandlerPtr()->isAnyRemarkEnabled(PassName))
    return;

  const Explainer Reasons(Decisions);
  DenseSet<SiteId> Explained;
  for (const Function &F : M) {
    for (const Instruction &I : instructions(F)) {
      const auto *Call = dyn_cast<CallBase>(&I);
      if (!Call || !isRealCall(*Call))
        continue;
      const SiteId Site = Matcher.siteAt(I.getDebugLoc());
      const bool Allocates = callsAllocator(*Call);
      std::optional<Verdict> V = Reasons.explain(Site, Allocates);
      if (OnlyOperatorNew && Allocates && !callsOperatorNew(*Call))
        V = {false, "this allocator takes hints only through operator new"};
      if (V && (Site == NoSite || Explained.insert(Site).second))
        emit(*Call, *V);
    }
  }
}

static bool allocates(const Module &M) {
  return any_of(M, [](const Function &F) {
    return any_of(instructions(F), [](const Instruction &I) {
      return isa<CallBase>(I) && callsAllocator(cast<CallBase>(I));
    });
  });
}

void warnIfStale(Module &M, ArrayRef<CallSite> All, const SiteMatcher &Matcher,
                 StringRef ProfilePath) {
  constexpr unsigned GoodPercent = 80;
  const unsigned Expected = Matcher.numExpected();
  const unsigned Found = Matcher.numFound();

  // Most files of a program are rightly missing from its profile, but not the
  // one with `main`. The probes of a configure script, which fail on any
  // message, seldom allocate.
  const Function *Main = M.getFunction("main");
  const bool IsAnotherProgram =
      Expected == 0 && Main && !Main->isDeclaration() && allocates(M) &&
      any_of(All, [](const CallSite &Site) { return Site.Function == "main"; });

  std::string Message;
  if (All.empty())
    Message = "the heap profile has no source lines with lifetimes or "
              "accesses, so it gives no hints; were its binaries found when it "
              "was merged, and is it heapprof's own?";
  else if (IsAnotherProgram)
    Message = formatv("the heap profile does not match {0}: 0 of its {1} call "
                      "sites were found; is it of another program?",
                      M.getSourceFileName(), All.size());
  else if (100 * Found < GoodPercent * Expected)
    Message =
        formatv("the heap profile matches {0} poorly: {1} of {2} call sites "
                "({3}%) were found; profile the program again",
                M.getSourceFileName(), Found, Expected, 100 * Found / Expected);
  else
    return;
  M.getContext().diagnose(
      DiagnosticInfoPGOProfile(ProfilePath.str().c_str(), Message, DS_Warning));
}

} // namespace heapprof::hints
