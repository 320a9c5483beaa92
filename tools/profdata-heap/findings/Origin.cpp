//===- Origin.cpp - Where the memory of a finding comes from --------------===//

#include "tools/profdata-heap/findings/Origin.h"
#include "profile/model/Units.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace heapprof;
using namespace heapprof::findings;

/// If all callers are at fault, one further up than this explains nothing.
constexpr unsigned MaxNearCallers = 3;
/// If only some are, it matters wherever they part from the others.
constexpr unsigned MaxFarCallers = 32;
/// So many lines are named besides the one that a finding leads with.
constexpr size_t MaxOtherLines = 2;

namespace {

/// The part of a finding that passes through one line.
struct Part {
  NodeId Call;
  uint64_t Amount = 0;
  /// The one that has most of that.
  const SiteContext *Lead;
};

} // namespace

/// Adds up the picked contexts by the line that \p LineOf gives for each, which
/// is RootNode for none. The largest part comes first.
static std::vector<Part>
splitBy(const ProfileFacts &P, const Rule &R, const PickedContexts &S,
        function_ref<NodeId(const SiteContext &)> LineOf) {
  MapVector<uint64_t, Part> ByLine;
  for (const SiteContext &M : S.AtSite) {
    if (!R.Picks(P, *M.C))
      continue;
    const NodeId Call = LineOf(M);
    Part &Of =
        ByLine.insert({P.Sites.keyOf(Call), {Call, 0, &M}}).first->second;
    Of.Amount += M.C->Stats.*R.Size;
    if (M.C->Stats.*R.Size > Of.Lead->C->Stats.*R.Size)
      Of = {Call, Of.Amount, &M};
  }
  std::vector<Part> Parts;
  append_range(Parts, make_second_range(ByLine));
  std::ranges::sort(Parts, {}, [](const Part &Each) {
    return std::pair(~Each.Amount, Each.Call);
  });
  return Parts;
}

/// Where a line serves several callers, the fault may be with one of them.
static std::string describeCaller(const ProfileFacts &P, const Rule &R,
                                  const PickedContexts &S) {
  std::vector<SiteContext> Callers(S.AtSite.begin(), S.AtSite.end());
  PickedContexts Above = S;
  Above.AtSite = Callers;
  for (unsigned I = 0; I < (S.isWholeSite() ? MaxNearCallers : MaxFarCallers);
       ++I) {
    for (SiteContext &M : Callers)
      M.Line = P.Sites.callerOf(M.Line);
    const Part Most =
        splitBy(P, R, Above, std::mem_fn(&SiteContext::Line)).front();
    if (Most.Call == RootNode)
      break;
    const double Share = shareOf(Most.Amount, S.Sum.*R.Size);
    const bool SparesOthers = any_of(Callers, [&](const SiteContext &M) {
      return !R.Picks(P, *M.C) &&
             P.Sites.keyOf(M.Line) != P.Sites.keyOf(Most.Call);
    });
    if (Share < 0.99 || SparesOthers)
      return " " + (Share == 1 ? "All" : percent(Share)) +
             " of it comes through " + P.Sites.describe(Most.Call) + ".";
  }
  return "";
}

static std::string describeLines(const ProfileFacts &P, ArrayRef<Part> Lines,
                                 uint64_t Total) {
  std::string Text =
      " This line has " + percent(shareOf(Lines.front().Amount, Total));
  for (const Part &Each : Lines.drop_front().take_front(MaxOtherLines))
    Text += ", " + P.Sites.describe(Each.Call) + " " +
            percent(shareOf(Each.Amount, Total));
  return Text + ".";
}

static void describeLibrary(const ProfileFacts &P, const Rule &R,
                            const SiteContext &Lead, Finding &Out) {
  const Profile &Whole = P.V.profile();
  const Node &Entry = Whole.Nodes[Lead.Library];
  const Frame &F = Whole.frame(Entry);
  const StringRef Function = P.V.frames().shortName(Entry.Callee);
  const bool IsElsewhere =
      F.Module != NoString &&
      F.Module != Whole.frame(Whole.Nodes[Entry.Caller]).Module;
  const StringRef Library = IsElsewhere ? Whole.string(F.Module) : Function;
  Out.Evidence += (" The memory is allocated within " + Function + ".").str();
  if (R.LibraryRemedy.empty())
    return;
  Out.Title += (" in " + Library).str();
  Out.Remedy = ("It is " + Library + " that allocates, not this line. " +
                R.LibraryRemedy)
                   .str();
}

void findings::describeOrigin(const ProfileFacts &P, const Rule &R,
                              const PickedContexts &S, Finding &Out) {
  const std::vector<Part> Lines =
      splitBy(P, R, S, std::mem_fn(&SiteContext::Line));
  const SiteContext &Lead = *Lines.front().Lead;
  Out.Site = Lead.Line;
  // The site is in the stack of the first context.
  const auto First = find(Out.Contexts, Lead.C);
  std::rotate(Out.Contexts.begin(), First, std::next(First));

  if (Lead.Own != Lead.Line) {
    const bool HasOtherWays =
        splitBy(P, R, S, std::mem_fn(&SiteContext::Own)).size() > 1;
    Out.Evidence += std::string(" The line allocates") +
                    (HasOtherWays ? " partly" : "") + " by way of " +
                    P.Sites.describe(Lead.Own) + ".";
  }
  if (Lead.Library != RootNode)
    describeLibrary(P, R, Lead, Out);
  if (Lines.size() > 1) {
    Out.Title += ", from " + countOf(Lines.size(), "line");
    Out.Evidence += describeLines(P, Lines, S.Sum.*R.Size);
  } else if (S.AtSite.size() > 1) {
    Out.Evidence += describeCaller(P, R, S);
  }
}
