//===- Summary.cpp - The totals of the text report ------------------------===//

#include "profile/analysis/Names.h"
#include "profile/analysis/Residency.h"
#include "profile/model/Units.h"
#include "tools/profdata-heap/text/Sections.h"
#include "llvm/ADT/StringExtras.h"
#include <map>
#include <set>

using namespace llvm;
using namespace heapprof;
using namespace heapprof::text;

static StringRef programOf(const Profile &P, const Run &R) {
  return R.Program == NoString ? "an unknown program" : P.string(R.Program);
}

std::string text::describeRun(const Profile &P, const Run &R) {
  SmallVector<std::string> Details;
  if (R.Rank >= 0)
    Details.push_back("rank " + std::to_string(R.Rank));
  if (R.Pid != 0)
    Details.push_back("pid " + std::to_string(R.Pid) +
                      (R.Host != NoString ? " on " : "") +
                      P.string(R.Host).str());
  std::string Text = programOf(P, R).str();
  if (!Details.empty())
    Text += " (" + join(Details, ", ") + ")";
  return escapeForTerminal(Text);
}

static std::string describeRuns(const Profile &P) {
  if (P.Runs.size() == 1) {
    const Run &R = P.Runs.front();
    if (R.DurationNs == 0)
      return describeRun(P, R);
    return describeRun(P, R) +
           (R.Exited ? ", which ran for " : ", dumped after ") +
           formatDuration(R.DurationNs);
  }
  std::set<StringRef> Programs;
  UInt128 Duration = 0;
  for (const Run &R : P.Runs) {
    Programs.insert(programOf(P, R));
    Duration += R.DurationNs;
  }
  constexpr size_t MostNamed = 3;
  std::string Text =
      formatCount(P.Runs.size()) + " runs of " +
      (Programs.size() > MostNamed ? formatCount(Programs.size()) + " programs"
                                   : escapeForTerminal(join(Programs, ", ")));
  if (std::ranges::all_of(P.Runs, &Run::DurationNs))
    Text += ", " + formatDuration(Duration) + " in all";
  return Text;
}

template <typename Class>
static std::string bytesByClass(const View &V,
                                Class (Classifier::*Classify)(const Figures &)
                                    const,
                                UInt128 TotalBytes) {
  std::map<Class, UInt128> Bytes;
  for (const Context &C : V.profile().Contexts)
    if (C.Stats.Bytes != 0)
      Bytes[(V.classes().*Classify)(C.Stats)] += C.Stats.Bytes;
  SmallVector<std::string> Parts;
  for (auto [Kind, Amount] : reverse(Bytes))
    Parts.push_back(
        (formatShare(Amount, TotalBytes) + " " + toString(Kind)).str());
  return "by bytes, " + join(Parts, ", ");
}

static std::string describeBlocks(UInt128 Bytes, UInt128 Objects) {
  return formatBytes(Bytes) + " in " + countOf(Objects, "object");
}

/// That of the total of a cost.
static std::string marginOf(const View &V, StringRef CostName) {
  if (!V.profile().isEstimated())
    return "";
  const Cost &By = *findCost(CostName);
  CostVariance Variance(By);
  for (const Context &C : V.profile().Contexts)
    Variance.add(C.Stats);
  return formatMargin(V.sumOf(By), Variance.value().value_or(0));
}

static std::optional<std::string> describeAllocations(const View &V) {
  const Totals &Sum = V.totals();
  if (!Sum.Bytes || !Sum.Allocations)
    return std::nullopt;
  const size_t NumContexts =
      count_if(V.profile().Contexts,
               [](const Context &C) { return !C.Stats.onlyMaps(); });
  return formatBytes(*Sum.Bytes) + marginOf(V, "bytes") + " in " +
         countOf(*Sum.Allocations, "object") + marginOf(V, "allocations") +
         ", from " + countOf(NumContexts, "context");
}

static std::string describeLeaks(const View &V) {
  const LiveBlocks Leaks = V.liveBlocks(LeakKind::Leak);
  std::string Text = formatBytes(Leaks.Bytes) + marginOf(V, "leaked") + " in " +
                     countOf(Leaks.Objects, "object");
  if (const LiveBlocks Kept = V.liveBlocks(LeakKind::Permanent);
      Kept.Objects != 0)
    Text += "; system libraries keep " + formatBytes(Kept.Bytes);
  if (const LiveBlocks Accepted = V.liveBlocks(LeakKind::Suppressed);
      Accepted.Objects != 0)
    Text += "; " + formatBytes(Accepted.Bytes) + " suppressed";
  return Text;
}

static std::string describeLost(const LiveBlocks &Leaks) {
  if (Leaks.LostObjects == 0)
    return "none of that; all is reachable";
  if (Leaks.LostBytes >= Leaks.Bytes)
    return "all of that";
  return describeBlocks(Leaks.LostBytes, Leaks.LostObjects) + "; the other " +
         formatBytes(Leaks.Bytes - Leaks.LostBytes) + " is reachable";
}

static std::string describePeak(const View &V, UInt128 Bytes) {
  const Profile &P = V.profile();
  std::string Text = formatBytes(Bytes);
  if (V.numLeftOut() != 0)
    Text += " of " + formatBytes(P.peakRun()->PeakBytes);
  if (P.Runs.size() > 1)
    Text += ", in " + describeRun(P, *P.peakRun());
  // It is the highest of many estimates.
  if (!marginOf(V, "peak").empty())
    Text += ", which sampling tends to overstate";
  return Text;
}

static std::string describeAccesses(const View &V) {
  const Totals &Sum = V.totals();
  if (!Sum.Accesses)
    return std::ranges::any_of(V.profile().Runs, &Run::CountsAccesses)
               ? "not counted in every run"
               : "not counted";
  const auto Bytes = static_cast<double>(Sum.Bytes.value_or(0));
  return formatCount(*Sum.Accesses) + marginOf(V, "accesses") + ", a mean of " +
         formatNumber(Bytes == 0 ? 0
                                 : static_cast<double>(*Sum.Accesses) / Bytes) +
         " per allocated byte";
}

static void writeAccount(Printer &Out, const Profile &P) {
  const Run *R = P.largestRun();
  if (!R)
    return;
  std::vector<std::vector<std::string>> Rows = {
      {"at peak", R->Exited ? "at exit" : "at dump",
       P.Runs.size() > 1 ? "in " + describeRun(P, *R) : ""}};
  const std::vector<AccountRow> Account = accountOf(*R);
  for (const AccountRow &Row : Account) {
    const bool IsPart = &Row != &Account.front() && &Row != &Account.back();
    Rows.push_back({formatBytes(Row.AtPeak), formatBytes(Row.AtDump),
                    (IsPart ? "  " : "") + Row.Description.str()});
  }
  Out.table(Rows);
  Out.line();
}

static void writeMappings(Printer &Out, const View &V) {
  const UInt128 Bytes = V.totals().MappedBytes.value_or(0);
  if (Bytes == 0)
    return;
  const Context &Most =
      *rankRows(V.profile().Contexts, *findCost("mapped"), 1)[0];
  Out.row("mapped", formatBytes(Bytes) + " besides the heap, " +
                        formatShare(Most.Stats.MappedBytes,
                                    static_cast<CostValue>(Bytes)) +
                        " of it by " +
                        Out.call(V, V.siteOf(Most), Printer::Width / 2));
}

static void writeWindow(Printer &Out, const Profile &P,
                        const MomentRange &Time) {
  auto Describe = [](const Moment &M) {
    return formatBytes(M.Bytes) + " at " + formatDuration(M.TimeNs);
  };
  std::string Text =
      (Time.From ? Describe(*Time.From) + ", and " : "") + Describe(Time.To);
  if (P.Runs.size() > 1)
    Text += ", in " + describeRun(P, *P.peakRun());
  if (const uint64_t Unlisted =
          std::max(Time.From.value_or(Moment()).Unlisted, Time.To.Unlisted))
    Text += "; up to " + formatBytes(Unlisted) + " is in no listed context";
  Out.paragraph("live", Text);
}

void text::writeSummary(Printer &Out, const View &V) {
  const Profile &P = V.profile();
  const Totals &Sum = V.totals();
  const std::string Missing =
      P.Runs.size() == 1 ? "not measured" : "not measured in every run";
  Out.line(Out.paint(Printer::Style::Strong,
                     (V.isOfPools() ? "Pool objects of " : "Heap profile of ") +
                         describeRuns(P)));
  if (P.isEstimated())
    Out.line("The figures are estimates, scaled up from samples.");
  if (!marginOf(V, "bytes").empty() || !marginOf(V, "accesses").empty())
    Out.line("Each +/- is a margin of error, at 95% confidence.");
  if (V.numLeftOut() != 0)
    Out.line("The selection leaves out " + countOf(V.numLeftOut(), "context") +
             ".");
  Out.line();
  for (const Caveat &Each : V.caveats())
    Out.paragraph("caveat", escapeForTerminal(Each.Message),
                  Printer::Style::Alert);
  if (!V.caveats().empty())
    Out.line();

  writeAccount(Out, P);
  Out.row("allocated", describeAllocations(V).value_or(Missing));
  std::optional<UsageSummary> InPools;
  if (const View *Pools = V.pools()) {
    InPools = UsageSummary::of(Pools->profile().Contexts);
    Out.row("pools", describeAllocations(*Pools).value_or(Missing) +
                         (InPools ? ", in no other total but accesses"
                                  : ", not in the other totals"));
  }
  Out.row("peak", Sum.PeakBytes ? describePeak(V, *Sum.PeakBytes) : Missing);
  Out.row(P.allExited() ? "leaked" : "still live",
          Sum.LeakedBytes ? describeLeaks(V) : Missing);
  if (const LiveBlocks Leaks = V.liveBlocks(LeakKind::Leak);
      P.allExited() && Leaks.Objects != 0)
    Out.row("lost", Sum.LostBytes ? describeLost(Leaks) : Missing);
  if (const std::optional<MomentRange> &Time = V.window())
    writeWindow(Out, P, *Time);
  writeMappings(Out, V);
  Out.row("temporary",
          Sum.Temporary && Sum.Allocations
              ? countOf(*Sum.Temporary, "object") + " (" +
                    formatShare(static_cast<CostValue>(*Sum.Temporary),
                                static_cast<CostValue>(*Sum.Allocations)) +
                    ")"
              : Missing);
  Out.row("accesses", describeAccesses(V));
  if (const std::optional<UsageSummary> InHeap = UsageSummary::of(P.Contexts))
    writeBytes(Out, *InHeap, "bytes");
  if (InPools)
    writeBytes(Out, *InPools, "in pools");
  if (const UInt128 Bytes = Sum.Bytes.value_or(0); Bytes != 0) {
    Out.row("hotness", bytesByClass(V, &Classifier::hotness, Bytes));
    Out.row("longevity", bytesByClass(V, &Classifier::longevity, Bytes));
  }
}
