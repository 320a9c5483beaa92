//===- Columns.h - Tables that are stored by column -------------*- C++ -*-===//
//
// The writer and the reader have the same map functions, so one list of a row's
// fields serves both; see MergedFile.cpp.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_PROFILE_IO_COLUMNS_H
#define HEAPPROF_PROFILE_IO_COLUMNS_H

#include "format/Histogram.h"
#include "heapdata.pb.h"
#include "profile/model/Profile.h"
#include "llvm/ADT/DenseMap.h"
#include <utility>

namespace heapprof::columns {

template <typename T> using Column = google::protobuf::RepeatedField<T>;

/// Whether a file may lack a column.
enum class Presence : uint8_t { Required, Optional };

/// The bits of Measure that the column `unmeasured` holds.
constexpr uint32_t FirstMeasures = 511;

class RowWriter {
public:
  static bool isAbsent(const Column<bool> &) { return false; }
  template <typename T, typename Field>
  static void map(Column<T> *Values, const Field &Value) {
    Values->Add(static_cast<T>(Value));
  }

  static void map(Column<uint64_t> *High, Column<uint64_t> *Low,
                  UInt128 Value) {
    map(High, Value >> 64);
    map(Low, Value);
  }

  static void map(Column<uint32_t> *First, Column<uint32_t> *More,
                  Measure Kinds) {
    map(First, llvm::to_underlying(Kinds) & FirstMeasures);
    map(More, llvm::to_underlying(Kinds) & ~FirstMeasures);
  }

  static void map(proto::Histograms *Table, const Histogram &H) {
    Table->add_num_buckets(H.buckets().size());
    for (const Histogram::Bucket &B : H.buckets()) {
      Table->add_index(B.Index);
      Table->add_count(B.Count);
    }
  }

  static void map(proto::Timelines *Table, llvm::ArrayRef<Level> Levels) {
    Table->add_num_levels(Levels.size());
    for (const Level &L : Levels) {
      Table->add_time_ns(L.TimeNs);
      Table->add_bytes(L.Bytes);
    }
  }

  static void map(proto::Stretches *Table, const OffsetCounts &Counts) {
    Table->add_num_stretches(Counts.stretches().size());
    uint32_t Begin = 0;
    for (const OffsetCounts::Stretch &S : Counts.stretches()) {
      Table->add_length(S.End - std::exchange(Begin, S.End));
      Table->add_reads(S.Reads);
      Table->add_writes(S.Writes);
    }
  }

  static void mapList(Column<uint32_t> *Sizes, Column<int64_t> *Values,
                      llvm::ArrayRef<uint64_t> List) {
    map(Sizes, List.size());
    for (const uint64_t Value : List)
      map(Values, Value);
  }

  template <typename T, typename Field>
  static void mapOr(Column<T> *Values, const Field &Value, Field = {}) {
    map(Values, Value);
  }

  template <typename T, typename MapFn>
  static void mapOptional(Column<bool> *Present, const std::optional<T> &Value,
                          MapFn Map) {
    map(Present, Value.has_value());
    Map(Value.value_or(T()));
  }
};

/// Reads the rows of one table in order. A value that is missing or does not
/// fit its field sets failed().
class RowReader {
public:
  void nextRow() { ++Row; }
  bool failed() const { return Failed; }
  static bool isAbsent(const Column<bool> &Values) { return Values.empty(); }

  template <typename T, typename Field>
  void map(const Column<T> *Values, Field &Value) {
    T Stored = get(*Values, Row);
    Value = static_cast<Field>(Stored);
    Failed |= static_cast<T>(Value) != Stored;
  }

  void map(const Column<uint64_t> *High, const Column<uint64_t> *Low,
           UInt128 &Value) {
    Value = makeUInt128(get(*High, Row), get(*Low, Row));
  }

  void map(const Column<uint32_t> *First, const Column<uint32_t> *More,
           Measure &Kinds) {
    constexpr uint32_t Known = llvm::to_underlying(~Measure::None);
    uint32_t Low = 0;
    uint32_t High = 0;
    mapOr(First, Low, uint32_t{llvm::to_underlying(Measure::Growth)});
    mapOr(More, High);
    Failed |= Low > Known;
    Kinds = static_cast<Measure>((Low | High) & Known);
  }

  void map(const proto::Histograms *Table, Histogram &H) {
    int &Next = NextElement[Table];
    uint32_t Size = get(Table->num_buckets(), Row);
    H.reserve(std::min(Size, histogram::NumBuckets));
    for (; Size != 0 && !Failed; --Size, ++Next)
      if (!H.append({get(Table->index(), Next), get(Table->count(), Next)}))
        Failed = true;
  }

  void map(const proto::Timelines *Table, auto &Levels) {
    if (Table->num_levels().empty())
      return;
    int &NextLevel = NextElement[Table];
    for (uint32_t Size = get(Table->num_levels(), Row); Size != 0 && !Failed;
         --Size, ++NextLevel) {
      const Level L = {get(Table->time_ns(), NextLevel),
                       get(Table->bytes(), NextLevel)};
      Failed |= !Levels.empty() && L.TimeNs < Levels.back().TimeNs;
      Levels.push_back(L);
    }
  }

  void map(const proto::Stretches *Table, OffsetCounts &Counts) {
    uint32_t Begin = 0;
    for (uint32_t Size = get(Table->num_stretches(), Row); Size != 0 && !Failed;
         --Size, ++NextStretch) {
      const uint32_t Length = get(Table->length(), NextStretch);
      Failed |= Length > heapprof::detail::MaxTypedOffsets - Begin;
      Counts.append(Begin, {Begin + Length, get(Table->reads(), NextStretch),
                            get(Table->writes(), NextStretch)});
      Begin += Length;
    }
  }

  void mapList(const Column<uint32_t> *Sizes, const Column<int64_t> *Values,
               llvm::SmallVectorImpl<uint64_t> &List) {
    int &Next = NextElement[Values];
    for (uint32_t Size = get(*Sizes, Row); Size != 0 && !Failed; --Size, ++Next)
      List.push_back(get(*Values, Next));
  }

  /// Like map, but gives \p Default if the file lacks the column.
  template <typename T, typename Field>
  void mapOr(const Column<T> *Values, Field &Value, Field Default = {}) {
    if (Values->empty())
      Value = Default;
    else
      map(Values, Value);
  }

  template <typename T, typename MapFn>
  void mapOptional(const Column<bool> *Present, std::optional<T> &Value,
                   MapFn Map) {
    Map(Value.emplace());
    if (!get(*Present, Row))
      Value.reset();
  }

private:
  template <typename T> T get(const Column<T> &Values, int Index) {
    if (Index < Values.size())
      return Values[Index];
    Failed = true;
    return T();
  }

  int Row = 0;
  int NextStretch = 0;
  bool Failed = false;
  /// For each table whose rows own several elements.
  llvm::SmallDenseMap<const void *, int, 8> NextElement;
};

} // namespace heapprof::columns

#endif // HEAPPROF_PROFILE_IO_COLUMNS_H
