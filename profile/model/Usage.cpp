//===- Usage.cpp - Which bytes of some objects were used ------------------===//

#include "profile/model/Usage.h"
#include "profile/model/Numbers.h"
#include <algorithm>

using namespace llvm;
using namespace heapprof;

void OffsetCounts::append(uint32_t Begin, Stretch Counts) {
  if (Counts.End == Begin || (Counts.Reads == 0 && Counts.Writes == 0))
    return;
  if (Begin != end())
    Stretches.push_back({Begin, 0, 0});
  if (!Stretches.empty() && Stretches.back().Reads == Counts.Reads &&
      Stretches.back().Writes == Counts.Writes)
    Stretches.back().End = Counts.End;
  else
    Stretches.push_back(Counts);
}

bool OffsetCounts::add(const OffsetCounts &Other) {
  constexpr Stretch Rest = {UINT32_MAX, 0, 0};
  ArrayRef<Stretch> Left = Stretches;
  ArrayRef<Stretch> Right = Other.Stretches;
  OffsetCounts Sum;
  Sum.Stretches.reserve(std::max(Left.size(), Right.size()));
  for (uint32_t Begin = 0; !Left.empty() || !Right.empty();) {
    const Stretch A = Left.empty() ? Rest : Left.front();
    const Stretch B = Right.empty() ? Rest : Right.front();
    Stretch Both = {std::min(A.End, B.End), A.Reads, A.Writes};
    if (!addTo(Both.Reads, B.Reads) || !addTo(Both.Writes, B.Writes))
      return false;
    Sum.append(Begin, Both);
    Begin = Both.End;
    Left = Left.drop_front(A.End == Begin);
    Right = Right.drop_front(B.End == Begin);
  }
  *this = std::move(Sum);
  return true;
}

uint32_t Usage::offsetLimit() const {
  if (!Type)
    return MixedTypes ? 0 : detail::MaxUntypedOffsets;
  if (Type->Size <= detail::MaxTypedOffsets)
    return Type->Size;
  return Type->Form == ObjectType::Shape::Array ? 0 : detail::MaxTypedOffsets;
}

uint64_t Usage::numElements() const {
  if (!Type || Type->Form != ObjectType::Shape::Array)
    return Objects;
  return (Bytes - std::min(Bytes, Objects * Type->Prefix)) / Type->Size;
}

bool Usage::isConsistent() const {
  return OnlyWritten <= Touched && Touched <= Bytes && !(MixedTypes && Type) &&
         Offsets.end() <= offsetLimit();
}

static bool haveSameType(const Usage &A, const Usage &B) {
  return A.MixedTypes == B.MixedTypes &&
         (A.Type == B.Type ||
          (A.Type && B.Type && A.Type->key() == B.Type->key()));
}

bool Usage::add(const Usage &Other) {
  MaxSize = std::max(MaxSize, Other.MaxSize);
  MayLackAccesses |= Other.MayLackAccesses;
  if (!haveSameType(*this, Other)) {
    MixedTypes = true;
    Type = nullptr;
    Offsets = {};
  } else if (!Offsets.add(Other.Offsets)) {
    return false;
  }
  return addTo(Objects, Other.Objects) && addTo(Bytes, Other.Bytes) &&
         addTo(Accesses, Other.Accesses) &&
         addTo(PlainAccesses, Other.PlainAccesses) && addTo(Read, Other.Read) &&
         addTo(Written, Other.Written) && addTo(Touched, Other.Touched) &&
         addTo(OnlyWritten, Other.OnlyWritten) &&
         addTo(Reallocated, Other.Reallocated) &&
         addTo(PoolAccesses, Other.PoolAccesses) &&
         addTo(PoolBytes, Other.PoolBytes) &&
         addTo(InheritedRead, Other.InheritedRead) &&
         addTo(InheritedWritten, Other.InheritedWritten);
}

bool Usage::operator==(const Usage &Other) const {
  return UsageTotals::operator==(Other) && MaxSize == Other.MaxSize &&
         MayLackAccesses == Other.MayLackAccesses &&
         haveSameType(*this, Other) && Offsets == Other.Offsets;
}
