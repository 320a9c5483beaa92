//===- Cost.cpp - What contexts are ranked by -----------------------------===//

#include "profile/analysis/Cost.h"
#include "profile/model/Units.h"
#include "llvm/ADT/STLExtras.h"
#include <array>
#include <tuple>

using namespace llvm;
using namespace heapprof;

template <auto Member, Measure Kind = Measure::None>
static std::optional<CostValue> measure(const Figures &F) {
  if (!F.has(Kind))
    return std::nullopt;
  return std::invoke(Member, F);
}

static std::optional<CostValue> measureAccesses(const Figures &F) {
  if (!F.Accesses)
    return std::nullopt;
  return F.Accesses->Total;
}

template <std::string (*Format)(UInt128)>
static std::string formatWhole(CostValue Value) {
  return Format(static_cast<UInt128>(Value));
}

static std::string formatDensity(CostValue Value) {
  return formatNumber(static_cast<double>(Value)) + "/B";
}

ArrayRef<Cost> heapprof::allCosts() {
  static constexpr auto Costs = std::to_array<Cost>({
      {"allocations", "objects allocated",
       measure<&Figures::Allocations, Measure::Allocations>,
       &Totals::Allocations, formatWhole<formatCount>},
      {"bytes", "bytes allocated",
       measure<&Figures::Bytes, Measure::Allocations>, &Totals::Bytes,
       formatWhole<formatBytes>},
      {"accesses", "accesses", measureAccesses, &Totals::Accesses,
       formatWhole<formatCount>},
      {"density", "accesses per allocated byte", measure<&Figures::density>,
       nullptr, formatDensity},
      {"lifetime", "mean lifetime", measure<&Figures::meanLifetimeNs>, nullptr,
       formatWhole<formatDuration>},
      {"peak", "bytes live at the peak",
       measure<&Figures::BytesAtPeak, Measure::Peak>, &Totals::PeakBytes,
       formatWhole<formatBytes>},
      {"leaked", "bytes leaked", measure<&Figures::LeakedBytes, Measure::Leaks>,
       &Totals::LeakedBytes, formatWhole<formatBytes>},
      {"temporary", "temporary objects",
       measure<&Figures::Temporary, Measure::Temporary>, &Totals::Temporary,
       formatWhole<formatCount>},
  });
  return Costs;
}

const Cost *heapprof::findCost(StringRef Name) {
  const Cost *Found =
      find_if(allCosts(), [&](const Cost &C) { return C.Name == Name; });
  return Found == allCosts().end() ? nullptr : Found;
}

static Error makeUnmeasuredError(const Cost &By, StringRef Who) {
  return createStringError("'" + By.Name + "' was not measured by " + Who);
}

Error heapprof::checkMeasured(const Profile &P, const Cost &By) {
  if (P.Contexts.empty() || any_of(P.Contexts, [&](const Context &C) {
        return By.Measure(C.Stats).has_value();
      }))
    return Error::success();
  return makeUnmeasuredError(By, "this profile");
}

Error heapprof::checkTotal(const Profile &P, const Cost &By, StringRef Use) {
  if (!By.isAdditive())
    return createStringError("'" + By.Name +
                             "' does not add up over contexts, as " + Use +
                             " needs; choose another cost");
  if (P.totals().*By.Total)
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
    Keys.emplace_back(-By.Measure(*F).value_or(-1), ~F->Bytes, ~F->Allocations,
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
