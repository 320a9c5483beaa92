//===- Cost.cpp - What contexts are ranked by -----------------------------===//

#include "tools/profdata-heap/Cost.h"
#include "profile/Units.h"
#include "llvm/ADT/STLExtras.h"
#include <array>
#include <tuple>

using namespace llvm;
using namespace heapprof;

template <auto Member>
static std::optional<CostValue> measure(const Figures &F) {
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
      {"allocations", "objects allocated", measure<&Figures::Allocations>,
       formatWhole<formatCount>, true},
      {"bytes", "bytes allocated", measure<&Figures::Bytes>,
       formatWhole<formatBytes>, true},
      {"accesses", "accesses", measureAccesses, formatWhole<formatCount>, true},
      {"density", "accesses per allocated byte", measure<&Figures::density>,
       formatDensity, false},
      {"lifetime", "mean lifetime", measure<&Figures::meanLifetimeNs>,
       formatWhole<formatDuration>, false},
      {"peak", "bytes live at the peak", measure<&Figures::BytesAtPeak>,
       formatWhole<formatBytes>, true},
      {"leaked", "bytes leaked", measure<&Figures::LeakedBytes>,
       formatWhole<formatBytes>, true},
      {"temporary", "temporary objects", measure<&Figures::Temporary>,
       formatWhole<formatCount>, true},
  });
  return Costs;
}

const Cost *heapprof::findCost(StringRef Name) {
  const Cost *Found =
      find_if(allCosts(), [&](const Cost &C) { return C.Name == Name; });
  return Found == allCosts().end() ? nullptr : Found;
}

std::vector<const Context *>
heapprof::rankContexts(const Profile &P, const Cost &By, size_t Limit) {
  // Negated, so that ascending order ranks them and ends ties by position.
  using Key = std::tuple<CostValue, CostValue, CostValue, const Context *>;
  std::vector<Key> Keys;
  Keys.reserve(P.Contexts.size());
  for (const Context &C : P.Contexts)
    Keys.emplace_back(-By.Measure(C.Stats).value_or(-1),
                      -static_cast<CostValue>(C.Stats.Bytes),
                      -static_cast<CostValue>(C.Stats.Allocations), &C);
  std::vector<Key> Top(std::min(Limit, Keys.size()));
  std::ranges::partial_sort_copy(Keys, Top);

  std::vector<const Context *> Ranked;
  Ranked.reserve(Top.size());
  for (const Key &K : Top)
    Ranked.push_back(std::get<const Context *>(K));
  return Ranked;
}
