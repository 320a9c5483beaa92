//===- PageData.cpp - The contexts and stacks of a page -------------------===//

#include "tools/profdata-heap/html/PageData.h"
#include "profile/model/Units.h"
#include "tools/profdata-heap/data/Json.h"
#include "tools/profdata-heap/html/Embedding.h"
#include "tools/profdata-heap/support/ReportOptions.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Path.h"
#include <set>

using namespace llvm;
using namespace heapprof;
using namespace heapprof::html;

std::string html::describePrograms(const Profile &P) {
  std::set<StringRef> Names;
  for (const Run &R : P.Runs)
    if (R.Program != NoString)
      Names.insert(P.string(R.Program));
  if (Names.empty())
    return "an unknown program";
  if (Names.size() > 3)
    return formatCount(Names.size()) + " programs";
  return printable(join(Names, ", "), 100);
}

/// The page's numbers are doubles. Whole ones print shorter as integers.
static json::Value number(std::optional<CostValue> Value) {
  if (!Value)
    return nullptr;
  if (*Value < 0x1p63 && *Value == std::floor(*Value))
    return static_cast<int64_t>(*Value);
  return static_cast<double>(*Value);
}

static json::Value distribution(bool Measured, const Histogram &H,
                                const Range &Values) {
  if (!Measured)
    return nullptr;
  if (Values.empty() || H.buckets().empty())
    return json::Array();
  json::Array Numbers{Values.Min, Values.Max};
  for (unsigned Percent : ReportedPercentiles)
    Numbers.push_back(H.percentile(Percent, Values));
  for (const auto &[Index, Count] : H.buckets()) {
    Numbers.push_back(Index);
    Numbers.push_back(Count);
  }
  return Numbers;
}

/// The path part of an editor's URL, or nothing for a relative path.
static std::string encodePath(StringRef Path) {
  if (!Path.starts_with("/") || Path.size() > 4096)
    return "";
  // Two slashes would name a host.
  SmallString<256> Clean("/");
  Clean += Path.ltrim('/');
  sys::path::remove_dots(Clean);
  std::string Encoded;
  for (char C : Clean) {
    if (isAlnum(C) || StringRef("/._-").contains(C))
      Encoded += C;
    else
      Encoded += "%" + toHex(StringRef(&C, 1));
  }
  return Encoded;
}

namespace {

/// Numbers the nodes, frames, functions and files that some contexts use.
class TableWriter {
public:
  TableWriter(json::OStream &J, const View &V, ArrayRef<const Context *> Rows);

  void writeCosts();
  void writeContexts();
  void writeStacks();
  void writeFiles(bool WithSource);

private:
  template <typename Table, typename Getter>
  void column(StringRef Name, const Table &Items, Getter Get) {
    J.attributeArray(Name, [&] {
      for (const auto &Item : Items)
        J.value(Get(Item));
    });
  }
  /// For texts that repeat: each once, and an index for each context.
  template <typename Getter> void textColumn(StringRef Name, Getter Get) {
    StringMap<size_t> Indices;
    std::vector<StringRef> Texts;
    J.attributeObject(Name, [&] {
      column("indices", Rows, [&](const Context *C) {
        auto [It, IsNew] = Indices.try_emplace(Get(*C), Texts.size());
        if (IsNew)
          Texts.push_back(It->first());
        return It->second;
      });
      J.attribute("texts", json::Array(Texts));
    });
  }
  void addNode(NodeId Id);
  std::vector<FrameId> callsByImportance() const;

  json::OStream &J;
  const View &V;
  const Profile &P;
  ArrayRef<const Context *> Rows;
  /// Callers come first.
  std::vector<NodeId> Nodes;
  /// By NodeId. RootNode and the unused have -1.
  std::vector<int64_t> NodeIndex;
  MapVector<FrameId, size_t> Frames;
  DenseMap<FunctionKey, size_t> FunctionIndex;
  /// A frame of each.
  std::vector<FrameId> Functions;
  MapVector<StringId, size_t> Files;
};

} // namespace

TableWriter::TableWriter(json::OStream &J, const View &V,
                         ArrayRef<const Context *> Rows)
    : J(J), V(V), P(V.profile()), Rows(Rows), NodeIndex(P.Nodes.size(), -1) {
  for (const Context *C : Rows) {
    SmallVector<NodeId, 32> New;
    for (NodeId Id = C->Leaf; Id != RootNode && NodeIndex[Id] < 0;
         Id = P.Nodes[Id].Caller)
      New.push_back(Id);
    for (NodeId Id : reverse(New))
      addNode(Id);
  }
}

void TableWriter::addNode(NodeId Id) {
  NodeIndex[Id] = static_cast<int64_t>(Nodes.size());
  Nodes.push_back(Id);
  const FrameId Call = P.Nodes[Id].Callee;
  if (!Frames.try_emplace(Call, Frames.size()).second)
    return;
  const Frame &F = P.Frames[Call];
  Files.try_emplace(F.File, Files.size());
  if (FunctionIndex.try_emplace(functionOf(F), Functions.size()).second)
    Functions.push_back(Call);
}

void TableWriter::writeCosts() {
  J.attributeArray("costs", [&] {
    for (const Cost &By : allCosts())
      J.object([&] {
        const bool HasTotal = By.isAdditive() && V.totals().*By.Total;
        J.attribute("name", By.Name);
        J.attribute("description", By.Description);
        J.attribute("total", number(valueIf(HasTotal, V.sumOf(By))));
        column("values", Rows,
               [&](const Context *C) { return number(V.costOf(By, *C)); });
      });
  });
}

void TableWriter::writeContexts() {
  auto Figure = [&](StringRef Name, auto Get) {
    column(Name, Rows, [&](const Context *C) { return Get(C->Stats); });
  };
  auto Count = [&](StringRef Name, Measure Kind, uint64_t Figures::*Member) {
    Figure(Name,
           [&](const Figures &F) { return F.ifMeasured(Kind, F.*Member); });
  };
  const Classifier &Classes = V.classes();
  J.attributeObject("contexts", [&] {
    column("leaf", Rows, [&](const Context *C) { return NodeIndex[C->Leaf]; });
    column("site", Rows,
           [&](const Context *C) { return NodeIndex[V.siteOf(*C)]; });
    column("stackKind", Rows,
           [](const Context *C) { return static_cast<int>(C->Kind); });
    textColumn("leakKind",
               [&](const Context &C) { return toString(V.leakKind(C)); });
    Count("liveObjects", Measure::Leaks, &Figures::LeakedObjects);
    Count("liveBytes", Measure::Leaks, &Figures::LeakedBytes);
    Count("growths", Measure::Growth, &Figures::Growths);
    Figure("overlapped", [](const Figures &F) { return F.overlapped(); });
    textColumn("hotness", [&](const Context &C) {
      return toString(Classes.hotness(C.Stats));
    });
    textColumn("longevity", [&](const Context &C) {
      return toString(Classes.longevity(C.Stats));
    });
    textColumn("hotnessReason", [&](const Context &C) {
      return Classes.hotnessReason(C.Stats);
    });
    textColumn("longevityReason", [&](const Context &C) {
      return Classes.longevityReason(C.Stats);
    });
    Figure("percentOfRun", [&](const Figures &F) {
      return valueIf(Classes.longevity(F) != Longevity::Unknown,
                     percentOfRun(F));
    });
    Figure("sizes", [](const Figures &F) {
      return distribution(F.has(Measure::Sizes), F.SizeHistogram, F.Size);
    });
    Figure("lifetimes", [](const Figures &F) {
      return distribution(F.has(Measure::Lifetimes), F.LifetimeHistogram,
                          F.LifetimeNs);
    });
  });
}

void TableWriter::writeStacks() {
  const FrameTable &Names = V.frames();
  J.attributeObject("nodes", [&] {
    column("caller", Nodes,
           [&](NodeId Id) { return NodeIndex[P.Nodes[Id].Caller]; });
    column("frame", Nodes,
           [&](NodeId Id) { return Frames.lookup(P.Nodes[Id].Callee); });
    column("inlined", Nodes,
           [&](NodeId Id) { return int{P.Nodes[Id].Inlined}; });
    column("users", Nodes,
           [&](NodeId Id) { return int{Names.isUserCode(Id)}; });
  });
  auto Field = [&](StringRef Name, auto Get) {
    column(Name, make_first_range(Frames),
           [&](FrameId Id) { return Get(P.Frames[Id]); });
  };
  J.attributeObject("frames", [&] {
    Field("function",
          [&](const Frame &F) { return FunctionIndex.lookup(functionOf(F)); });
    Field("file", [&](const Frame &F) { return Files.lookup(F.File); });
    Field("line", [](const Frame &F) { return F.Line; });
    Field("column", [](const Frame &F) { return F.Column; });
    // The name of an unknown function has its offset already.
    Field("offset",
          [](const Frame &F) { return F.Function == NoString ? 0 : F.Offset; });
  });
  J.attributeObject("functions", [&] {
    column("name", Functions,
           [&](FrameId Id) { return printable(Names.shortName(Id), 200); });
    column("fullName", Functions,
           [&](FrameId Id) { return printable(Names.fullName(Id)); });
    column("module", Functions, [&](FrameId Id) {
      return printable(P.string(P.Frames[Id].Module), 200);
    });
  });
}

std::vector<FrameId> TableWriter::callsByImportance() const {
  // The callers of the first contexts matter more than the sites of the last.
  constexpr size_t NumLeadingSites = 1000;
  std::vector<FrameId> Calls;
  auto Add = [&](NodeId Id) {
    if (Id != RootNode && V.frames().isUserCode(Id))
      Calls.push_back(P.Nodes[Id].Callee);
  };
  for (const Context *C : Rows.take_front(NumLeadingSites))
    Add(V.siteOf(*C));
  for_each(Nodes, Add);
  return Calls;
}

void TableWriter::writeFiles(bool WithSource) {
  std::map<StringId, SourceLines> Sources;
  if (WithSource)
    Sources = readSources(P, callsByImportance());
  column("files", make_first_range(Files), [&](StringId File) {
    json::Object Lines;
    for (const auto &[Number, Text] : Sources[File])
      Lines[std::to_string(Number)] = Text;
    return json::Object{{"path", printable(P.string(File))},
                        {"url", textOrNull(encodePath(P.string(File)))},
                        {"lines", std::move(Lines)}};
  });
}

void html::writeContextTables(json::OStream &J, const View &V,
                              ArrayRef<const Context *> Rows, bool WithSource) {
  TableWriter Writer(J, V, Rows);
  Writer.writeCosts();
  Writer.writeContexts();
  Writer.writeStacks();
  Writer.writeFiles(WithSource);
}
