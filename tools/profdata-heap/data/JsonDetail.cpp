//===- JsonDetail.cpp - Detail mode's figures in JSON ---------------------===//

#include "profile/analysis/StructView.h"
#include "tools/profdata-heap/data/Json.h"

using namespace llvm;
using namespace heapprof;

void heapprof::writeUsageSummary(json::OStream &J, const UsageSummary &Sum) {
  const bool Known = Sum.hasBytes();
  writeInteger(J, "bytes_read", valueIf(Known, Sum.Read));
  writeInteger(J, "bytes_written", valueIf(Known, Sum.Written));
  writeInteger(J, "bytes_touched", valueIf(Known, Sum.Touched));
  writeInteger(J, "bytes_only_written", valueIf(Known, Sum.OnlyWritten));
  J.attributeObject("coverage", [&] {
    J.attribute("complete", Sum.Complete);
    writeInteger(J, "objects", Sum.Objects);
    writeInteger(J, "bytes", Sum.Bytes);
    writeInteger(J, "accesses", Sum.Accesses);
    writeInteger(J, "plain_accesses",
                 valueIf(!Sum.MayLackAccesses, Sum.PlainAccesses));
    J.attribute("note", textOrNull(Sum.describeGaps()));
  });
}

static void writeRow(json::OStream &J, const StructRow &Row, bool HasBytes) {
  writeCompact(J, [&](json::OStream &Line) {
    if (Row.Member) {
      Line.attribute("name", textOrNull(Row.Member->Name));
      Line.attribute("type", textOrNull(Row.Member->TypeName));
    }
    Line.attribute("offset", Row.Offset);
    Line.attribute("size", Row.Size);
    const bool Known = HasBytes && Row.Use;
    const RangeUse Use = Row.Use.value_or(RangeUse());
    Line.attribute("reads", valueIf(Known, Use.Reads));
    Line.attribute("writes", valueIf(Known, Use.Writes));
    if (!Row.Member)
      return;
    Line.attribute("bytes_read", valueIf(Known, Use.BytesRead));
    Line.attribute("bytes_written", valueIf(Known, Use.BytesWritten));
    Line.attribute("cache_line", Row.firstLine());
    Line.attribute("last_cache_line", Row.lastLine());
    Line.attribute("bits", valueIf(Row.Member->Bits != 0, Row.Member->Bits));
    Line.attribute("overlaps", Row.Overlaps);
    Line.attribute("internal", Row.Member->Internal);
  });
}

void heapprof::writeDetail(json::OStream &J, const Figures &F) {
  const std::optional<UsageSummary> Sum = UsageSummary::of(F);
  if (!Sum) {
    J.attribute("detail", nullptr);
    return;
  }
  const Usage &U = *F.Detail;
  auto WriteRows = [&](StringRef Key, bool Known, ArrayRef<StructRow> Rows,
                       bool AreFields) {
    if (!Known) {
      J.attribute(Key, nullptr);
      return;
    }
    J.attributeArray(Key, [&] {
      for (const StructRow &Row : Rows)
        if ((Row.Member != nullptr) == AreFields)
          writeRow(J, Row, Sum->hasBytes());
    });
  };
  J.attributeObject("detail", [&] {
    writeUsageSummary(J, *Sum);
    J.attribute("reallocated", U.Reallocated);
    J.attribute("pool_accesses", U.PoolAccesses);
    J.attribute("pool_bytes", U.PoolBytes);
    J.attribute("mixed_types", U.MixedTypes);
    if (U.Type)
      J.attributeObject("type", [&] {
        J.attribute("name", textOrNull(U.Type->Name));
        J.attribute("size", U.Type->Size);
        J.attribute("shape", toString(U.Type->Form));
        J.attribute("prefix", U.Type->Prefix);
      });
    else
      J.attribute("type", nullptr);
    const bool HasFields = U.hasFields();
    const StructView Struct(U);
    WriteRows("fields", HasFields, Struct.Rows, /*AreFields=*/true);
    WriteRows("padding", HasFields, Struct.Rows, /*AreFields=*/false);
    WriteRows("offsets", !U.MixedTypes,
              StructView(U, StructView::ByOffset).Rows, /*AreFields=*/false);
  });
}
