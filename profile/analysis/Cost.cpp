//===- Cost.cpp - What contexts are ranked by -----------------------------===//

#include "profile/analysis/Cost.h"
#include "profile/model/Units.h"
#include "llvm/ADT/STLExtras.h"
#include <array>
#include <tuple>

using namespace llvm;
using namespace heapprof;

template <auto Member, Measure Kind = Measure::None>
static std::optional<CostValue> valueOf(const Figures &F) {
  if (!F.has(Kind))
    return std::nullopt;
  return std::invoke(Member, F);
}

static std::optional<CostValue> totalAccesses(const Figures &F) {
  if (!F.Accesses)
    return std::nullopt;
  return F.Accesses->Total;
}

template <std::string (*Format)(UInt128)>
static std::string formatAsInteger(CostValue Value) {
  return Format(static_cast<UInt128>(Value));
}

static std::string formatDensity(CostValue Value) {
  return formatNumber(static_cast<double>(Value)) + "/B";
}

static std::optional<CostValue> noValue(const Figures &) {
  return std::nullopt;
}

ArrayRef<Cost> heapprof::allCosts() { return namedCosts().drop_back(2); }

const Cost &heapprof::windowCost(bool IsRange) {
  static constexpr Cost Costs[] = {
      {"held", "bytes live at that time", valueOf<&Figures::InWindow>,
       &Totals::InWindow, formatAsInteger<formatBytes>},
      {"grown", "growth in live bytes", valueOf<&Figures::InWindow>,
       &Totals::InWindow, formatAsInteger<formatBytes>}};
  return Costs[IsRange ? 1 : 0];
}

ArrayRef<Cost> heapprof::namedCosts() {
  static constexpr auto Costs = std::to_array<Cost>({
      {"allocations", "objects allocated",
       valueOf<&Figures::Allocations, Measure::Allocations>,
       &Totals::Allocations, formatAsInteger<formatCount>},
      {"bytes", "bytes allocated",
       valueOf<&Figures::Bytes, Measure::Allocations>, &Totals::Bytes,
       formatAsInteger<formatBytes>},
      {"accesses", "accesses", totalAccesses, &Totals::Accesses,
       formatAsInteger<formatCount>},
      {"density", "accesses per allocated byte", valueOf<&Figures::density>,
       nullptr, formatDensity},
      {"lifetime", "mean lifetime", valueOf<&Figures::meanLifetimeNs>, nullptr,
       formatAsInteger<formatDuration>},
      {"peak", "bytes live at the peak",
       valueOf<&Figures::BytesAtPeak, Measure::Peak>, &Totals::PeakBytes,
       formatAsInteger<formatBytes>},
      {"leaked", "bytes leaked", valueOf<&Figures::LeakedBytes, Measure::Leaks>,
       &Totals::LeakedBytes, formatAsInteger<formatBytes>},
      {"temporary", "temporary objects",
       valueOf<&Figures::Temporary, Measure::Temporary>, &Totals::Temporary,
       formatAsInteger<formatCount>},
      {"lost", "bytes lost", valueOf<&Figures::LostBytes, Measure::Lost>,
       &Totals::LostBytes, formatAsInteger<formatBytes>},
      {"pinned", "bytes pinned",
       valueOf<&Figures::PinnedBytes, Measure::Pinned>, &Totals::PinnedBytes,
       formatAsInteger<formatBytes>},
      {"mapped", "bytes mapped",
       valueOf<&Figures::MappedBytes, Measure::Mapped>, &Totals::MappedBytes,
       formatAsInteger<formatBytes>},
      {"live", "bytes live", valueOf<&Figures::LeakedBytes, Measure::Leaks>,
       &Totals::LeakedBytes, formatAsInteger<formatBytes>},
      {"resident", "peak resident size", noValue, &Totals::PeakResidentBytes,
       formatAsInteger<formatBytes>},
  });
  return Costs;
}

const Cost *heapprof::findCost(StringRef Name) {
  const Cost *Found =
      find_if(namedCosts(), [&](const Cost &C) { return C.Name == Name; });
  return Found == namedCosts().end() ? nullptr : Found;
}

static bool countsObjects(const Cost &By) {
  return By.Total == &Totals::Allocations || By.Total == &Totals::Temporary;
}

CostVariance &CostVariance::add(const Figures &F) {
  IsKnown &= F.has(Measure::Uncertainty);
  Error.add(F.Error);
  // Other costs than accesses are some of the objects or of their bytes. Those
  // are taken to have the same sizes as all, and thus their share of the
  // variance.
  const CostValue Value = By.ValueOf(F).value_or(0);
  const auto [Whole, OfWhole] =
      countsObjects(By) ? std::pair(F.Allocations, F.Error.Allocations)
                        : std::pair(F.Bytes, F.Error.Bytes);
  Variance +=
      Value / std::max<uint64_t>(Whole, 1) * static_cast<CostValue>(OfWhole);
  Objects += F.Allocations;
  Bytes += F.Bytes;
  return *this;
}

std::optional<CostValue> CostVariance::value() const {
  if (!IsKnown)
    return std::nullopt;
  if (By.Total == &Totals::MappedBytes)
    return 0;
  const Uncertainty &Unseen = Objects == 0 ? Floor : Error;
  const auto Squared = [](CostValue Value) { return Value * Value; };
  if (By.Total == &Totals::Accesses)
    return Error.varianceOfAccesses() + Squared(Unseen.UnseenAccesses);
  constexpr CostValue SmallObject = 16;
  const CostValue MeanSize =
      Objects == 0 ? SmallObject : std::max<CostValue>(Bytes / Objects, 1);
  return Variance +
         Squared(Unseen.UnseenBytes / (countsObjects(By) ? MeanSize : 1));
}

Uncertainty heapprof::unseenIn(const Profile &P) {
  Uncertainty Most;
  for (const Context &C : P.Contexts) {
    Most.UnseenBytes = std::max(Most.UnseenBytes, C.Stats.Error.UnseenBytes);
    Most.UnseenAccesses =
        std::max(Most.UnseenAccesses, C.Stats.Error.UnseenAccesses);
  }
  return Most;
}

std::string heapprof::formatMargin(const Cost &By, const Figures &F) {
  return formatMargin(By.ValueOf(F).value_or(0),
                      CostVariance(By).add(F).value().value_or(0));
}

static Error makeUnmeasuredError(const Cost &By, StringRef Who) {
  return createStringError("'" + By.Name + "' was not measured by " + Who +
                           (By.Total == &Totals::LostBytes
                                ? "; only a normal exit scans for pointers"
                                : ""));
}

Error heapprof::checkMeasured(const Profile &P, const Cost &By) {
  if (P.Contexts.empty() || any_of(P.Contexts, [&](const Context &C) {
        return By.ValueOf(C.Stats).has_value();
      }))
    return Error::success();
  return makeUnmeasuredError(By, "this profile");
}

Error heapprof::checkTotal(const Profile &P, const Cost &By, StringRef Use) {
  if (!By.isAdditive())
    return createStringError("'" + By.Name +
                             "' does not add up over contexts, as " + Use +
                             " needs; choose another cost");
  if (By.Total == &Totals::InWindow || P.totals().*By.Total)
    return Error::success();
  return makeUnmeasuredError(
      By, P.Runs.size() == 1 ? "this profile" : "every run of this profile");
}

std::vector<size_t> heapprof::rankFigures(ArrayRef<const Figures *> Rows,
                                          const Cost &By, size_t Limit) {
  // Complemented, so that ascending order ranks them and ends ties by position.
  using Key = std::tuple<CostValue, uint64_t, uint64_t, size_t>;
  std::vector<Key> Keys;
  Keys.reserve(Rows.size());
  for (auto [Index, F] : enumerate(Rows))
    Keys.emplace_back(-By.ValueOf(*F).value_or(-1), ~F->Bytes, ~F->Allocations,
                      Index);
  if (Limit < Keys.size()) {
    std::ranges::nth_element(Keys,
                             Keys.begin() + static_cast<ptrdiff_t>(Limit));
    Keys.resize(Limit);
  }
  std::ranges::sort(Keys);

  std::vector<size_t> Ranked;
  Ranked.reserve(Keys.size());
  for (const Key &K : Keys)
    Ranked.push_back(std::get<3>(K));
  return Ranked;
}
