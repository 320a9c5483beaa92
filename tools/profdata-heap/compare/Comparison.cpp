//===- Comparison.cpp - The costs of two versions -------------------------===//

#include "tools/profdata-heap/compare/Comparison.h"
#include "profile/model/Units.h"

using namespace llvm;
using namespace heapprof;
using namespace heapprof::compare;

static bool isMeasured(const View &V, const Cost &By) {
  const Totals &Sum = V.totals();
  if (By.isAdditive())
    return (Sum.*By.Total).has_value();
  if (By.Name == "density")
    return Sum.Accesses && Sum.Bytes;
  return all_of(V.profile().Runs, [](const Run &R) {
    return R.has(Measure::Allocations | Measure::Lifetimes);
  });
}

Side::Side(const View &V, StringRef Path)
    : V(V), Path(Path), IsEstimated(V.profile().isEstimated()),
      Unseen(unseenIn(V.profile())) {
  const ContextList All(make_pointer_range(V.profile().Contexts));
  for (const Cost &By : namedCosts()) {
    Entry &E = Entries.emplace_back();
    E.Measured = isMeasured(V, By);
    E.Total = amountOf(By, All);
    if (E.Total && (By.Total == &Totals::PeakBytes ||
                    By.Total == &Totals::PeakResidentBytes))
      E.Total->Sum = (V.totals().*By.Total).value_or(0);
    // In detail mode, pool objects take accesses from their arenas.
    if (E.Total && (By.Name == "accesses" || By.Name == "density"))
      E.Total->Sum = V.totals().Accesses.value_or(0);
  }
}

Error Side::checkMeasured(const Cost &By) const {
  if (measured(By))
    return Error::success();
  return createStringError(
      "'" + By.Name + "' was not measured by " +
      (V.profile().Runs.size() > 1 ? "every run of '" : "'") + Path + "'");
}

std::optional<Amount> Side::amountOf(const Cost &By,
                                     ArrayRef<const Context *> Some) const {
  if (!measured(By))
    return std::nullopt;
  Amount Result = {0, By.isAdditive() ? 1U : 0U};
  CostVariance Variance(By, Unseen);
  for (const Context *C : Some) {
    const Figures &F = C->Stats;
    if (By.isAdditive()) {
      Result.Sum += static_cast<uint64_t>(V.costOf(By, *C).value_or(0));
      if (IsEstimated)
        Variance.add(F);
    } else if (By.Name == "density") {
      Result.Sum += F.Accesses ? F.Accesses->Total : 0;
      Result.Per += F.Bytes;
    } else {
      Result.Sum += F.TotalLifetimeNs;
      Result.Per += F.Allocations;
    }
  }
  Result.Variance = Variance.value().value_or(0);
  return valueIf(Result.Per != 0, Result);
}

CostValue Side::unattributed(const Cost &By) const {
  const std::optional<Amount> Total = total(By);
  if (!Total || By.Total != &Totals::PeakBytes)
    return 0;
  return Total->value(By) - V.sumOf(By);
}

StringRef compare::toString(Status S) {
  constexpr StringLiteral Names[] = {"added", "removed", "changed",
                                     "unchanged"};
  return Names[static_cast<size_t>(S)];
}

bool compare::areOfOneRun(const View &Base, const View &New) {
  const std::vector<Run> &Before = Base.profile().Runs;
  const std::vector<Run> &After = New.profile().Runs;
  return Before.size() == 1 && After.size() == 1 &&
         Before[0].Id == After[0].Id &&
         Before[0].DumpNumber != After[0].DumpNumber;
}

CostValue Comparison::distanceOf(const Match &M) const {
  CostValue Distance = 0;
  for (const Cost &By : allCosts())
    if (isRepeatable(By))
      if (const Change C = changeOf(By, M); !C.mayBeChance())
        Distance += std::abs(C.delta().value_or(0));
  return Distance;
}

Status Comparison::statusOf(const Match &M) const {
  // Objects that one side may have missed can have had any number of accesses.
  if ((M.Base.empty() || M.New.empty()) &&
      changeOf(*findCost("bytes"), M).mayBeChance())
    return Status::Unchanged;
  if (M.Base.empty())
    return Status::Added;
  if (M.New.empty())
    return Status::Removed;
  return distanceOf(M) == 0 ? Status::Unchanged : Status::Changed;
}

std::vector<const Match *> Comparison::rank(const Cost &By) const {
  std::vector<std::tuple<bool, CostValue, CostValue, const Match *>> Keys;
  Keys.reserve(Matches.size());
  const bool ByGrowth =
      By.Total == &Totals::LeakedBytes && areOfOneRun(Base.view(), New.view());
  for (const Match &M : Matches) {
    const CostValue Delta = changeOf(By, M).delta().value_or(0);
    // What has shrunk then comes after all that grew, and before the rest.
    Keys.emplace_back(ByGrowth && Delta <= 0, -std::abs(Delta), -distanceOf(M),
                      &M);
  }
  std::ranges::sort(Keys);
  std::vector<const Match *> Ranked;
  Ranked.reserve(Keys.size());
  for (const auto &Key : Keys)
    Ranked.push_back(std::get<const Match *>(Key));
  return Ranked;
}

static void addNotes(const Side &S, const std::string &Name, bool OfLeaks,
                     std::vector<std::string> &Notes) {
  const View &V = S.view();
  const Profile &P = V.profile();
  if (P.isEstimated())
    Notes.push_back("The figures of " + Name +
                    " are estimates, scaled up from samples.");
  if (V.numLeftOut() != 0)
    Notes.push_back("The selection keeps " + formatCount(P.Contexts.size()) +
                    " of " +
                    countOf(P.Contexts.size() + V.numLeftOut(), "context") +
                    " of " + Name + ".");
  else if (P.Contexts.empty())
    Notes.push_back("There are no allocations in " + Name + ".");
  if (!OfLeaks || !V.totals().LeakedBytes)
    return;
  if (!P.allExited())
    Notes.push_back("Live objects count as leaked, though " + Name +
                    " was not taken at a normal exit.");
  for (auto [Kind, Why] :
       {std::pair(LeakKind::Permanent, " that system libraries keep."),
        std::pair(LeakKind::Suppressed, " of suppressed leaks.")})
    if (const LiveBlocks Blocks = V.liveBlocks(Kind); Blocks.Objects != 0)
      Notes.push_back("In " + Name + ", 'leaked' sets aside " +
                      formatBytes(Blocks.Bytes) + Why);
}

std::vector<std::string> compare::listNotes(const Side *Base, const Side &New,
                                            ArrayRef<const Cost *> Costs) {
  const bool OfLeaks = is_contained(Costs, findCost("leaked")) &&
                       !(Base && areOfOneRun(Base->view(), New.view()));
  std::vector<std::string> Notes;
  if (Base) {
    const size_t Before = Base->view().profile().Runs.size();
    const size_t After = New.view().profile().Runs.size();
    if (Before != After)
      Notes.push_back("The baseline has " + countOf(Before, "run") +
                      " and the new profile has " + formatCount(After) +
                      ". Counts are sums over the runs.");
    if (areOfOneRun(Base->view(), New.view()))
      Notes.emplace_back("These are two dumps of one run, so 'leaked' is what "
                         "was live at each.");
    addNotes(*Base, "the baseline", OfLeaks, Notes);
  }
  if (is_contained(Costs, findCost("resident")))
    for (const Side *S : {Base, &New})
      if (S && !all_of(S->view().profile().Runs,
                       [](const Run &R) { return R.has(Measure::Resident); }))
        Notes.push_back("The resident size in '" + S->path().str() +
                        "' includes its profiler's own memory.");
  addNotes(New, Base ? "the new profile" : "the profile", OfLeaks, Notes);
  return Notes;
}
