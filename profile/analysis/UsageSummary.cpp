//===- UsageSummary.cpp - Detail over many contexts -----------------------===//

#include "profile/analysis/UsageSummary.h"
#include "profile/model/Units.h"
#include "llvm/ADT/StringExtras.h"
#include <map>

using namespace llvm;
using namespace heapprof;

void UsageSummary::add(const Figures &F) {
  if (AllObjects && F.has(Measure::Allocations))
    *AllObjects += F.Allocations;
  else
    AllObjects.reset();
  Complete &= F.hasFullDetail();
  if (!F.Detail)
    return;
  const Usage &U = *F.Detail;
  Objects += U.Objects;
  Bytes += U.Bytes;
  Accesses += U.Accesses;
  PlainAccesses += U.PlainAccesses;
  Read += U.Read;
  Written += U.Written;
  Touched += U.Touched;
  OnlyWritten += U.OnlyWritten;
  MayLackAccesses |= U.MayLackAccesses;
}

std::optional<UsageSummary> UsageSummary::of(const Figures &F) {
  if (!F.Detail)
    return std::nullopt;
  UsageSummary Sum;
  Sum.add(F);
  return Sum;
}

std::optional<UsageSummary> UsageSummary::of(ArrayRef<Context> Contexts) {
  if (all_of(Contexts, [](const Context &C) { return !C.Stats.Detail; }))
    return std::nullopt;
  UsageSummary Sum;
  for (const Context &C : Contexts)
    Sum.add(C.Stats);
  return Sum;
}

std::string UsageSummary::describeGaps() const {
  SmallVector<std::string> Gaps;
  if (AllObjects && *AllObjects != Objects)
    Gaps.push_back("covers " + formatCount(Objects) + " of " +
                   formatCount(*AllObjects) + " objects");
  if (PlainAccesses != 0)
    Gaps.push_back("lacks " + formatCount(PlainAccesses) + " of " +
                   formatCount(Accesses + PlainAccesses) +
                   " accesses, made by code built without detail");
  if (MayLackAccesses)
    Gaps.emplace_back("lacks any accesses by code built without detail");
  if (!AllObjects || (Gaps.empty() && !Complete))
    Gaps.emplace_back("lacks the runs without detail");
  return join(Gaps, "; ");
}

std::vector<TypeUsage> heapprof::sumByType(const View &V) {
  std::map<std::pair<uint32_t, StringRef>, std::vector<const Context *>>
      ContextsByType;
  for (const View *Each = &V; Each; Each = Each->pools())
    for (const Context &C : Each->profile().Contexts)
      if (const OptionalUsage &U = C.Stats.Detail; U && U->hasFields())
        ContextsByType[{U->Type->Size, U->Type->Layout}].push_back(&C);

  std::vector<TypeUsage> Types;
  for (std::vector<const Context *> &Each : make_second_range(ContextsByType)) {
    auto Element = std::make_shared<ObjectType>(*Each[0]->Stats.Detail->Type);
    // Larger elements have no offsets in arrays, so theirs would not add up.
    if (Element->Size > heapprof::detail::MaxTypedOffsets &&
        any_of(Each, [](const Context *C) {
          return C->Stats.Detail->Type->Form == ObjectType::Shape::Array;
        }))
      continue;
    Element->Prefix = 0;
    Element->Form = ObjectType::Shape::Single;
    TypeUsage Type;
    const bool Fits = all_of(Each, [&](const Context *C) {
      Figures Part = C->Stats;
      Type.Elements += Part.Detail->numElements();
      Part.Detail->Type = Element;
      return Type.Sum.addConcurrent(Part);
    });
    Type.Contexts = std::move(Each);
    if (Fits)
      Types.push_back(std::move(Type));
  }
  std::ranges::sort(Types, std::greater(), [](const TypeUsage &T) {
    const Usage &U = *T.Sum.Detail;
    return std::pair(UInt128{U.Read} + U.Written, U.Type->key());
  });
  return Types;
}
