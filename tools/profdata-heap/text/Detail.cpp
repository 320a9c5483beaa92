//===- Detail.cpp - Bytes and fields as text ------------------------------===//

#include "profile/analysis/Names.h"
#include "profile/analysis/StructView.h"
#include "profile/model/Units.h"
#include "tools/profdata-heap/text/Sections.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace heapprof;
using namespace heapprof::text;

/// Longer tables are printed only on request.
constexpr size_t MaxShortRows = 12;

void text::writeBytes(Printer &Out, const UsageSummary &Sum, StringRef Label) {
  const auto Share = [&](UInt128 Part) {
    return formatShare(static_cast<CostValue>(Part),
                       static_cast<CostValue>(Sum.Bytes));
  };
  std::string Text =
      formatBytes(Sum.Read) + " read, " + formatBytes(Sum.Written) + " written";
  if (Sum.Bytes != 0)
    Text += "; " + Share(Sum.Touched) + " of " + formatBytes(Sum.Bytes) +
            " touched";
  if (Sum.OnlyWritten != 0)
    Text += ", " + Share(Sum.OnlyWritten) + " only written";
  Out.row(Label, Sum.hasBytes() ? Text : "not measured");
  if (!Sum.Complete)
    Out.paragraph("partial", Sum.describeGaps());
}

static std::string describeRow(const Printer &Out, const StructRow &Row) {
  constexpr size_t MaxTypeName = 30;
  if (!Row.Member)
    return Row.What == StructRow::Kind::Range
               ? ""
               : Out.paint(Printer::Style::Faint,
                           "(" + toString(Row.What) + ")");
  const Field &F = *Row.Member;
  std::string Name = F.Name.empty() ? "(unnamed)" : escapeForTerminal(F.Name);
  if (F.Bits != 0)
    Name += ":" + std::to_string(F.Bits);
  std::string Type = escapeForTerminal(F.TypeName);
  if (Type.size() > MaxTypeName) {
    size_t End = MaxTypeName - 3;
    while ((Type[End] & 0xc0) == 0x80)
      --End;
    Type = Type.substr(0, End) + "...";
  }
  std::string Text = Out.call(Name, Type, Printer::Width / 2);
  if (Row.Overlaps)
    Text += Out.paint(Printer::Style::Faint, "  (shares bytes)");
  if (Row.firstLine() != Row.lastLine())
    Text += Out.paint(Printer::Style::Faint,
                      "  (to line " + Twine(Row.lastLine()) + ")");
  return Text;
}

static void writeRows(Printer &Out, const StructView &Struct, bool HasFields,
                      bool HasBytes) {
  const std::string Indent(Printer::LabelWidth - 4, ' ');
  std::vector<std::vector<std::string>> Cells = {
      {Indent, "offset", "size", "reads", "writes", HasFields ? "field" : ""}};
  uint64_t Line = 0;
  for (const StructRow &Row : Struct.Rows) {
    if (std::exchange(Line, Row.firstLine()) != Row.firstLine())
      Cells.push_back(
          {"", "", "", "", "",
           Out.paint(Printer::Style::Faint,
                     "-- cache line " + Twine(Line) + ", if offset 0 is " +
                         Twine(CacheLineBytes) + "-byte aligned")});
    const std::optional<RangeUse> Use = HasBytes ? Row.Use : std::nullopt;
    Cells.push_back(
        {"", formatCount(Row.Offset), formatCount(Row.Size),
         Use ? formatCount(Use->Reads) : "-",
         Use ? formatCount(Use->Writes) : "-",
         Row.Use || HasFields ? describeRow(Out, Row) : "(not measured)"});
  }
  Out.table(Cells);
}

static std::string describeLayout(const Usage &U, const StructView &Struct) {
  if (!U.Type)
    return U.MixedTypes ? "no offsets" : "";
  std::string Text = formatCount(Struct.Size) + " B";
  if (U.Type->Form == ObjectType::Shape::Array)
    Text += " each, " + countOf(U.numElements(), "element");
  if (U.Type->Prefix != 0)
    Text += ", after a prefix of " + formatCount(U.Type->Prefix) + " B";
  if (Struct.HoleBytes != 0)
    Text += ", " + formatCount(Struct.HoleBytes) + " B in holes";
  if (Struct.PaddingBytes != 0)
    Text += ", " + formatCount(Struct.PaddingBytes) + " B of padding";
  return Text;
}

void text::writeDetail(Printer &Out, const Figures &F, bool AllRows) {
  const std::optional<UsageSummary> Sum = UsageSummary::of(F);
  if (!Sum) {
    Out.row("bytes", "not measured: no run in detail mode has this context");
    return;
  }
  writeBytes(Out, *Sum, "bytes");
  const Usage &U = *F.Detail;
  if (U.PoolBytes != 0)
    Out.row("arena",
            "of " + formatBytes(U.PoolBytes) + " of pool objects, with " +
                formatCount(U.PoolAccesses) + " accesses of their own");
  const StructView Struct(U);
  const bool HasFields = U.hasFields();
  const bool Fits = AllRows || Struct.Rows.size() <= MaxShortRows;
  std::string Notes = describeLayout(U, Struct);
  if (!Fits)
    Notes += (Notes.empty() ? "" : "; ") + countOf(Struct.Rows.size(), "row") +
             " with --fields";
  Out.row("type", Out.call(escapeForTerminal(describeType(U)), Notes));
  if (Fits && !Struct.Rows.empty() && (HasFields || Sum->hasBytes()))
    writeRows(Out, Struct, HasFields, Sum->hasBytes());
}

void text::writeTypes(Printer &Out, const View &V,
                      const ReportOptions &Options) {
  const std::vector<TypeUsage> All = sumByType(V);
  const ArrayRef<TypeUsage> Shown =
      ArrayRef(All).take_front(Options.Top.value_or(DefaultTop));
  if (All.empty()) {
    Out.line();
    Out.line("No context has a type whose fields were counted.");
    return;
  }
  Out.heading("Top " + formatCount(Shown.size()) + " of " +
              countOf(All.size(), "type") + " by bytes read and written");
  for (auto [Index, T] : enumerate(Shown)) {
    Out.entry(Index, countOf(T.Elements, "element"),
              " in " + countOf(T.Sum.Detail->Objects, "object") + ", from " +
                  countOf(T.Contexts.size(), "context"));
    const Context *Largest = *std::ranges::max_element(
        T.Contexts, {}, [](const Context *C) { return C->Stats.Bytes; });
    Out.row(T.Contexts.size() == 1 ? "at" : "most at",
            Out.call(V, V.siteOf(*Largest)));
    writeDetail(Out, T.Sum, /*AllRows=*/true);
  }
}
