//===- FlameGraph.cpp - A flame graph as SVG ------------------------------===//
//
// The image is complete without its script, page/image.js, which adds zooming
// and searching where a browser runs it.
//
//===----------------------------------------------------------------------===//

#include "profile/model/Units.h"
#include "tools/profdata-heap/html/Assets.h"
#include "tools/profdata-heap/html/Embedding.h"
#include "tools/profdata-heap/html/HtmlReport.h"
#include "tools/profdata-heap/html/PageData.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/DJB.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace heapprof;
using namespace heapprof::html;

// In pixels.
constexpr unsigned ImageWidth = 1200;
constexpr unsigned Margin = 10;
constexpr unsigned HeadHeight = 56;
constexpr unsigned FootHeight = 36;
constexpr unsigned RowHeight = 18;
constexpr double CharWidth = 6.7;
constexpr double MinBoxWidth = 0.2;

constexpr unsigned MaxRows = 500;

namespace {

/// A function, as reached along one path. The first stands for all stacks.
struct Box {
  size_t Parent = 0;
  /// One of its calls. RootNode stands for unknown stacks.
  NodeId Call = RootNode;
  CostValue Amount = 0;
  unsigned Row = 0;
  double Left = Margin;
  double Width = 0;
};

class FlameGraph {
public:
  FlameGraph(const View &V, const Cost &By) : V(V), By(By) {
    addUp();
    layOut();
  }

  void write(raw_ostream &OS) const;

private:
  void addUp();
  void layOut();
  StringRef name(const Box &B, bool Full = false) const;
  void writeBox(raw_ostream &OS, const Box &B) const;
  void writeNotes(raw_ostream &OS) const;

  const View &V;
  const Cost &By;
  /// Parents come before their children.
  std::vector<Box> Boxes = {Box()};
  std::vector<const Box *> Drawn;
  unsigned NumRows = 1;
  bool IsCut = false;
  bool LacksNarrowBoxes = false;
};

} // namespace

void FlameGraph::addUp() {
  const Profile &P = V.profile();
  const size_t Unknown = Boxes.size();
  Boxes.emplace_back();
  std::vector<size_t> BoxOf(P.Nodes.size());
  DenseMap<std::pair<size_t, FunctionKey>, size_t> Known;
  for (NodeId Id = RootNode + 1; Id != P.Nodes.size(); ++Id) {
    const Node &N = P.Nodes[Id];
    auto [It, IsNew] = Known.try_emplace(
        {BoxOf[N.Caller], functionOf(P.frame(N))}, Boxes.size());
    if (IsNew)
      Boxes.push_back({.Parent = BoxOf[N.Caller], .Call = Id});
    BoxOf[Id] = It->second;
  }
  for (const Context &C : P.Contexts)
    Boxes[C.Leaf == RootNode ? Unknown : BoxOf[C.Leaf]].Amount +=
        V.costOf(By, C).value_or(0);
  for (const Box &B : reverse(drop_begin(Boxes)))
    Boxes[B.Parent].Amount += B.Amount;
}

void FlameGraph::layOut() {
  Box &All = Boxes.front();
  All.Width = ImageWidth - (2 * Margin);
  Drawn = {&All};
  if (All.Amount == 0)
    return;
  std::vector<Box *> Wide;
  for (Box &B : drop_begin(Boxes)) {
    B.Row = Boxes[B.Parent].Row + 1;
    B.Width = static_cast<double>(All.Width * B.Amount / All.Amount);
    if (B.Width < MinBoxWidth) {
      LacksNarrowBoxes |= B.Amount != 0;
      continue;
    }
    if (B.Row < MaxRows)
      Wide.push_back(&B);
    else
      IsCut = true;
  }
  // Siblings go by name, so that the graphs of two runs look alike.
  std::ranges::sort(Wide, {}, [&](const Box *B) {
    return std::tuple(B->Parent, name(*B), B->Call);
  });
  for (Box *B : Wide) {
    const Box &Last = *Drawn.back();
    const bool IsFirst = &Last == &All || Last.Parent != B->Parent;
    B->Left = IsFirst ? Boxes[B->Parent].Left : Last.Left + Last.Width;
    NumRows = std::max(NumRows, B->Row + 1);
    Drawn.push_back(B);
  }
}

StringRef FlameGraph::name(const Box &B, bool Full) const {
  if (B.Call == RootNode)
    return B.Row == 0 ? "all" : "(unknown stack)";
  const FrameId Id = V.profile().Nodes[B.Call].Callee;
  return Full ? V.frames().fullName(Id) : V.frames().shortName(Id);
}

/// Fits \p Name into \p Room characters, as shorten does in page/units.js.
static std::string shorten(StringRef Name, size_t Room) {
  if (Room < 3)
    return "";
  while (Name.size() > Room && Name.contains("::"))
    Name = Name.split("::").second;
  if (Name.size() <= Room)
    return Name.str();
  size_t End = Room - 1;
  while (End != 0 && (Name[End] & 0xc0) == 0x80)
    --End;
  return Name.take_front(End).str() + "\u2026";
}

void FlameGraph::writeBox(raw_ostream &OS, const Box &B) const {
  const unsigned Top = HeadHeight + ((NumRows - 1 - B.Row) * RowHeight);
  const uint32_t Hash = djbHash(name(B));
  const std::string Fill =
      B.Call != RootNode && V.frames().isUserCode(B.Call)
          ? formatv("#ff{0:x-2}{1:x-2}", 150 + (Hash % 70), 90 + (Hash % 41))
                .str()
          : "#ccd2db";
  OS << "<g><title>";
  printHTMLEscaped(printable(name(B, /*Full=*/true), 500), OS);
  OS << ": " << By.Format(B.Amount) << " (";
  printHTMLEscaped(formatShare(B.Amount, Boxes.front().Amount), OS);
  OS << formatv(R"svg()</title><rect x="{0:f2}" y="{1}" width="{2:f2}" )svg"
                R"(height="{3}" rx="2" fill="{4}" )",
                B.Left, Top, B.Width, RowHeight - 1, Fill);
  // Zooming magnifies any rounding, so the script has figures of its own.
  const double Whole = Boxes.front().Width;
  const std::string Name = printable(name(B), 200);
  OS << formatv(R"(data-left="{0:f9}" data-share="{1:f9}" data-name=")",
                (B.Left - Margin) / Whole, B.Width / Whole);
  printHTMLEscaped(Name, OS);
  OS << formatv(R"("/><text x="{0:f2}" y="{1}">)", B.Left + 3, Top + 12);
  const double Room = std::max(0.0, (B.Width - 6) / CharWidth);
  printHTMLEscaped(shorten(Name, static_cast<size_t>(Room)), OS);
  OS << "</text></g>\n";
}

void FlameGraph::writeNotes(raw_ostream &OS) const {
  if (V.profile().isEstimated())
    OS << " They are estimates, scaled up from samples.";
  if (V.numLeftOut() != 0)
    OS << " The selection leaves out " << countOf(V.numLeftOut(), "context")
       << '.';
  if (IsCut)
    OS << " Stacks are cut at " << MaxRows << " rows.";
  if (By.Total != &Totals::LeakedBytes)
    return;
  if (const UInt128 Kept = V.liveBlocks(LeakKind::Permanent).Bytes)
    OS << " Libraries keep another " << formatBytes(Kept) << '.';
  if (const UInt128 Accepted = V.liveBlocks(LeakKind::Suppressed).Bytes)
    OS << " Another " << formatBytes(Accepted) << " is suppressed.";
}

void FlameGraph::write(raw_ostream &OS) const {
  OS << formatv(R"(<?xml version="1.0" encoding="UTF-8"?>
<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1}" viewBox="0 0 {0} {1}" font-family="monospace" font-size="11" fill="#1c2330">
)",
                ImageWidth, HeadHeight + (NumRows * RowHeight) + FootHeight)
     << "<style>g rect{stroke:#fff;stroke-width:.4}"
        "g:hover rect{stroke:#000;stroke-width:1}g{cursor:pointer}"
        ".match rect{fill:#c9a6ff}.caller{opacity:.55}</style>\n"
        R"(<rect width="100%" height="100%" fill="#fff"/>)"
     << formatv(R"(<text x="{0}" y="24" font-size="16">Heap profile of )",
                Margin);
  printHTMLEscaped(describePrograms(V.profile()), OS);
  OS << formatv(R"(</text><text x="{0}" y="42">Widths are {1}, {2} in all.)",
                Margin, By.Description, By.Format(Boxes.front().Amount));
  writeNotes(OS);
  OS << "</text>\n";
  for (const Box *B : Drawn)
    writeBox(OS, *B);
  OS << formatv(R"(<script data-char-width="{0}" data-complete="{1}">)",
                CharWidth, !LacksNarrowBoxes && !IsCut)
     << "<![CDATA[{" << ImageScript << "}]]></script>\n</svg>\n";
}

void heapprof::writeFlameGraph(raw_ostream &OS, const View &V,
                               const ReportOptions &Options) {
  FlameGraph(V, Options.SortBy).write(OS);
}
