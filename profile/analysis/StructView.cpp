//===- StructView.cpp - The use of each part of a type --------------------===//

#include "profile/analysis/StructView.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;
using namespace heapprof;

using Stretch = OffsetCounts::Stretch;

StringRef heapprof::toString(StructRow::Kind What) {
  constexpr StringLiteral Names[] = {"field", "hole", "padding", "range"};
  return Names[to_underlying(What)];
}

std::optional<RangeUse> heapprof::useOfRange(const Usage &U, uint64_t Offset,
                                             uint64_t Size) {
  const uint64_t End = Offset + Size;
  // The elements of a flexible array member lie past the counted offsets.
  if (Size == 0 || End > U.offsetLimit())
    return std::nullopt;
  const ArrayRef<Stretch> All = U.Offsets.stretches();
  RangeUse Use;
  for (const Stretch *S = partition_point(
           All, [&](const Stretch &Each) { return Each.End <= Offset; });
       S != All.end() && Offset < End; Offset = S++->End) {
    const uint64_t Length = std::min<uint64_t>(S->End, End) - Offset;
    Use.Reads = std::max(Use.Reads, S->Reads);
    Use.Writes = std::max(Use.Writes, S->Writes);
    Use.BytesRead = SaturatingMultiplyAdd(Length, S->Reads, Use.BytesRead);
    Use.BytesWritten =
        SaturatingMultiplyAdd(Length, S->Writes, Use.BytesWritten);
    if (S->Reads != 0 || S->Writes != 0)
      Use.UsedOffsets += Length;
  }
  return Use;
}

/// Sets Overlaps of rows that ascend by offset.
static void markOverlaps(MutableArrayRef<StructRow> Rows) {
  StructRow *Furthest = nullptr;
  for (StructRow &Row : Rows) {
    if (Row.Size == 0)
      continue;
    if (Furthest && Row.Offset < Furthest->end())
      Row.Overlaps = Furthest->Overlaps = true;
    if (!Furthest || Row.end() > Furthest->end())
      Furthest = &Row;
  }
}

StructView::StructView(const Usage &U, RowSplit By)
    : Size(U.Type ? U.Type->Size
                  : std::max<uint64_t>(U.MaxSize, U.Offsets.end())) {
  using enum StructRow::Kind;
  if (U.MixedTypes)
    return;
  uint64_t Covered = 0;
  // Returns the size of the row, if one was needed to get to End.
  auto FillTo = [&](uint64_t End, StructRow::Kind What) -> uint64_t {
    if (End <= Covered)
      return 0;
    Rows.push_back({What, Covered, End - Covered, nullptr,
                    useOfRange(U, Covered, End - Covered)});
    Covered = End;
    return Rows.back().Size;
  };

  if (By == ByOffset || !U.hasFields()) {
    for (const Stretch &S : U.Offsets.stretches())
      FillTo(S.End, Range);
    FillTo(std::min<uint64_t>(Size, U.offsetLimit()), Range);
    FillTo(Size, Range);
    return;
  }
  for (const heapprof::Field &F : U.Type->Fields) {
    HoleBytes += FillTo(F.Offset, Hole);
    Rows.push_back(
        {Field, F.Offset, F.Size, &F, useOfRange(U, F.Offset, F.Size)});
    Covered = std::max(Covered, Rows.back().end());
  }
  PaddingBytes = FillTo(Size, Padding);
  markOverlaps(Rows);
}

std::string heapprof::describeType(const Usage &U) {
  if (!U.Type)
    return U.MixedTypes ? "several types" : "unknown type";
  const std::string Name = U.Type->Name.empty()
                               ? std::to_string(U.Type->Size) + "-byte element"
                               : U.Type->Name;
  if (U.Type->Form == ObjectType::Shape::Header)
    return Name + " and trailing bytes";
  return U.Type->Form == ObjectType::Shape::Array ? Name + "[]" : Name;
}
