//===- PageDetail.cpp - Detail mode's figures in a page -------------------===//

#include "profile/analysis/StructView.h"
#include "tools/profdata-heap/data/Json.h"
#include "tools/profdata-heap/findings/Rules.h"
#include "tools/profdata-heap/html/Embedding.h"
#include "tools/profdata-heap/html/PageData.h"
#include "llvm/ADT/MapVector.h"

using namespace llvm;
using namespace heapprof;
using namespace heapprof::html;

/// Once the struct views have so many rows, later contexts get totals only.
constexpr size_t MaxStructRows = 250000;

/// Contexts of one type share its fields.
using FieldIndices = MapVector<const Field *, size_t>;

static void writeRow(json::OStream &J, const StructRow &Row, bool HasBytes,
                     FieldIndices &Fields) {
  const RangeUse Use = Row.Use.value_or(RangeUse());
  J.array([&] {
    J.value(Row.Offset);
    J.value(Row.Size);
    J.value(valueIf(HasBytes && Row.Use, Use.Reads));
    J.value(valueIf(HasBytes && Row.Use, Use.Writes));
    if (Row.Member)
      J.value(Fields.try_emplace(Row.Member, Fields.size()).first->second);
    else
      J.value(toString(Row.What));
    J.value(int{Row.Overlaps});
  });
}

static void writeBytes(json::OStream &J, const UsageSummary &Sum) {
  writeInteger(J, "read", valueIf(Sum.hasBytes(), Sum.Read));
  writeInteger(J, "written", valueIf(Sum.hasBytes(), Sum.Written));
  writeInteger(J, "touched", valueIf(Sum.hasBytes(), Sum.Touched));
  writeInteger(J, "onlyWritten", valueIf(Sum.hasBytes(), Sum.OnlyWritten));
  writeInteger(J, "bytes", Sum.Bytes);
  J.attribute("gaps", Sum.describeGaps());
}

void html::writeUsages(json::OStream &J, const View &V,
                       ArrayRef<const Context *> Rows) {
  const std::optional<UsageSummary> All =
      UsageSummary::of(V.profile().Contexts);
  if (!All) {
    J.attribute("detail", nullptr);
    return;
  }
  FieldIndices Fields;
  size_t NumRows = 0;
  auto WriteUsage = [&](const Usage &U, const UsageSummary &Sum) {
    writeBytes(J, Sum);
    J.attribute("type", printable(describeType(U), 200));
    const bool IsNamed = U.Type && !U.Type->Name.empty();
    J.attribute("element",
                printable(IsNamed ? U.Type->Name : describeType(U), 200));
    J.attribute("elementSize", U.Type ? json::Value(U.Type->Size) : nullptr);
    J.attribute("elements", U.numElements());
    J.attribute("reallocated", U.Reallocated);
    if (NumRows >= MaxStructRows) {
      J.attribute("rows", nullptr);
      return;
    }
    const StructView Struct(U);
    NumRows += Struct.Rows.size();
    J.attributeArray("rows", [&] {
      for (const StructRow &Row : Struct.Rows)
        writeRow(J, Row, Sum.hasBytes(), Fields);
    });
  };
  J.attributeObject("detail", [&] {
    J.attribute("lineSize", CacheLineBytes);
    J.attributeObject("totals", [&] { writeBytes(J, *All); });
    J.attributeArray("usages", [&] {
      for (const Context *C : Rows)
        if (const std::optional<UsageSummary> Sum = UsageSummary::of(C->Stats))
          J.object([&] { WriteUsage(*C->Stats.Detail, *Sum); });
        else
          J.value(nullptr);
    });
    J.attributeArray("fields", [&] {
      for (const Field *F : make_first_range(Fields))
        J.value(json::Object{{"name", printable(F->Name, 200)},
                             {"type", printable(F->TypeName, 200)},
                             {"bits", F->Bits},
                             {"usedBySystem", findings::isUsedBySystem(*F)}});
    });
  });
}
