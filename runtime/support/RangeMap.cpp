//===- RangeMap.cpp - Values for ranges of addresses ----------------------===//

#include "runtime/support/RangeMap.h"

#include "runtime/support/HashMap.h"

#include <utility>

namespace heapprof::rt {

/// A node is above those of lower priority. Priorities look random, which keeps
/// the tree shallow.
static uint64_t priorityOf(const RangeMap::Entry &Each) {
  return mix(mix(0, Each.Range.Begin), 1);
}

void RangeMap::insert(const Entry &New) {
  const uintptr_t Key = New.Range.Begin;
  Node **Link = &Root;
  while (*Link && priorityOf(**Link) > priorityOf(New))
    Link = Key < (*Link)->Range.Begin ? &(*Link)->Lower : &(*Link)->Higher;

  Node *Added =
      Unused ? std::exchange(Unused, Unused->Higher) : Memory.allocate<Node>();
  *Added = {New, nullptr, nullptr};
  // The subtree that was here is split between the two sides of the new node.
  Node **Lower = &Added->Lower;
  Node **Higher = &Added->Higher;
  for (Node *Rest = std::exchange(*Link, Added); Rest;) {
    const bool IsLower = Rest->Range.Begin < Key;
    Node **&Side = IsLower ? Lower : Higher;
    *Side = Rest;
    Side = IsLower ? &Rest->Higher : &Rest->Lower;
    Rest = std::exchange(*Side, nullptr);
  }
  Bytes += New.Range.size();
}

void RangeMap::remove(uintptr_t Begin) {
  Node **Link = &Root;
  while ((*Link)->Range.Begin != Begin)
    Link = Begin < (*Link)->Range.Begin ? &(*Link)->Lower : &(*Link)->Higher;

  Node *Dead = *Link;
  // Its two subtrees are joined in its place.
  Node *Lower = Dead->Lower;
  Node *Higher = Dead->Higher;
  while (Lower && Higher) {
    const bool IsLower = priorityOf(*Lower) > priorityOf(*Higher);
    Node *&Next = IsLower ? Lower : Higher;
    *Link = Next;
    Link = IsLower ? &Next->Higher : &Next->Lower;
    Next = *Link;
  }
  *Link = Lower ? Lower : Higher;
  Bytes -= Dead->Range.size();
  Dead->Higher = std::exchange(Unused, Dead);
}

std::optional<RangeMap::Entry> RangeMap::firstIn(AddressRange Range) const {
  const Node *First = nullptr;
  for (const Node *Each = Root; Each;) {
    const bool EndsLater = Each->Range.End > Range.Begin;
    First = EndsLater ? Each : First;
    Each = EndsLater ? Each->Lower : Each->Higher;
  }
  if (!First || First->Range.Begin >= Range.End || Range.Begin >= Range.End)
    return std::nullopt;
  return *First;
}

void RangeMap::erase(AddressRange Range) {
  while (const std::optional<Entry> Old = firstIn(Range)) {
    remove(Old->Range.Begin);
    if (Old->Range.Begin < Range.Begin)
      insert({{Old->Range.Begin, Range.Begin}, Old->Value});
    if (Old->Range.End > Range.End)
      insert({{Range.End, Old->Range.End}, Old->Value});
  }
}

void RangeMap::assign(AddressRange Range, uint32_t Value) {
  erase(Range);
  if (Range.Begin < Range.End)
    insert({Range, Value});
}

void RangeMap::clear() {
  Memory.release();
  *this = RangeMap();
}

} // namespace heapprof::rt
