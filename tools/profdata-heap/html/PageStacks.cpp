//===- PageStacks.cpp - The stacks of a page ------------------------------===//

#include "tools/profdata-heap/html/PageStacks.h"
#include "tools/profdata-heap/data/Json.h"
#include "tools/profdata-heap/html/Embedding.h"
#include "tools/profdata-heap/html/Page.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace heapprof;
using namespace heapprof::html;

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

bool html::isInPeakRun(const View &V, const Context &C) {
  return V.profile().Runs.size() == 1 || C.Stats.NumStacks != 0 ||
         C.Stats.BytesAtPeak != 0;
}

void StackTables::add(const View &V, const Context &C) {
  Rows.emplace_back(&V, &C);
  SmallVector<NodeId, 32> New;
  for (NodeId Id = C.Leaf; Id != RootNode && !Nodes.contains({&V, Id});
       Id = V.profile().Nodes[Id].Caller)
    New.push_back(Id);
  for (NodeId Id : reverse(New))
    addNode(V, Id);
}

void StackTables::addNode(const View &V, NodeId Id) {
  Nodes.try_emplace({&V, Id}, Nodes.size());
  const Ref Call = {&V, V.profile().Nodes[Id].Callee};
  if (!Frames.try_emplace(Call, Frames.size()).second)
    return;
  Files.try_emplace({&V, V.profile().Frames[Call.second].File}, Files.size());
  if (FunctionIndex.try_emplace(nameOf(Call), Functions.size()).second)
    Functions.push_back(Call);
}

int64_t StackTables::indexOf(const View &V, NodeId Id) const {
  return Id == RootNode ? -1 : static_cast<int64_t>(Nodes.lookup({&V, Id}));
}

StackTables::FunctionName StackTables::nameOf(Ref Call) const {
  const Profile &P = Call.first->profile();
  const auto [Function, Place, Offset] = functionOf(P.Frames[Call.second]);
  const StringRef Path = P.string(Place);
  return {P.string(Function), IsComparison ? sys::path::filename(Path) : Path,
          Offset};
}

void StackTables::writeContextColumns(json::OStream &J) const {
  auto OfRow = [](auto Get) {
    return [Get](const auto &Row) { return Get(*Row.first, *Row.second); };
  };
  writeColumn(J, "leaf", Rows, OfRow([&](const View &V, const Context &C) {
                return indexOf(V, C.Leaf);
              }));
  writeColumn(J, "site", Rows, OfRow([&](const View &V, const Context &C) {
                return indexOf(V, V.siteOf(C));
              }));
  writeColumn(J, "stackKind", Rows, [](const auto &Row) {
    return static_cast<int>(Row.second->Kind);
  });
  writeTextColumn(J, "leakKind", Rows, [](const auto &Row) {
    return toString(Row.first->leakKind(*Row.second));
  });
}

void StackTables::writeNodes(json::OStream &J) const {
  auto Column = [&](StringRef Name, auto Get) {
    writeColumn(J, Name, make_first_range(Nodes),
                [&](Ref Call) { return Get(*Call.first, Call.second); });
  };
  J.attributeObject("nodes", [&] {
    Column("caller", [&](const View &V, NodeId Id) {
      return indexOf(V, V.profile().Nodes[Id].Caller);
    });
    Column("frame", [&](const View &V, NodeId Id) {
      return Frames.lookup({&V, V.profile().Nodes[Id].Callee});
    });
    Column("inlined", [](const View &V, NodeId Id) {
      return int{V.profile().Nodes[Id].Inlined};
    });
    Column("users", [](const View &V, NodeId Id) {
      return int{V.frames().isUserCode(Id)};
    });
  });
}

void StackTables::writeFrames(json::OStream &J) const {
  auto FrameOf = [](Ref Call) -> const Frame & {
    return Call.first->profile().Frames[Call.second];
  };
  auto Column = [&](StringRef Name, auto Get) {
    writeColumn(J, Name, make_first_range(Frames), Get);
  };
  J.attributeObject("frames", [&] {
    Column("function",
           [&](Ref Call) { return FunctionIndex.lookup(nameOf(Call)); });
    Column("file", [&](Ref Call) {
      return Files.lookup({Call.first, FrameOf(Call).File});
    });
    Column("line", [&](Ref Call) { return FrameOf(Call).Line; });
    Column("column", [&](Ref Call) { return FrameOf(Call).Column; });
    Column("functionLine",
           [&](Ref Call) { return FrameOf(Call).FunctionLine; });
    // The name of an unknown function has its offset already.
    Column("offset", [&](Ref Call) {
      return FrameOf(Call).Function == NoString ? 0 : FrameOf(Call).Offset;
    });
  });
  J.attributeObject("functions", [&] {
    writeColumn(J, "name", Functions, [](Ref Call) {
      return printable(Call.first->frames().shortName(Call.second), 200);
    });
    writeColumn(J, "fullName", Functions, [](Ref Call) {
      return printable(Call.first->frames().fullName(Call.second));
    });
    writeColumn(J, "module", Functions, [&](Ref Call) {
      return printable(Call.first->profile().string(FrameOf(Call).Module), 200);
    });
  });
}

std::vector<FrameId> StackTables::callsByImportance() const {
  // The callers of the first contexts matter more than the sites of the last.
  constexpr size_t NumLeadingSites = 1000;
  std::vector<FrameId> Calls;
  auto Add = [&](const View *V, NodeId Id) {
    if (V == &Current && Id != RootNode && V->frames().isUserCode(Id))
      Calls.push_back(V->profile().Nodes[Id].Callee);
  };
  for (const auto &[V, C] : ArrayRef(Rows).take_front(NumLeadingSites))
    Add(V, V->siteOf(*C));
  for (const auto &[V, Id] : make_first_range(Nodes))
    Add(V, Id);
  return Calls;
}

void StackTables::writeFiles(json::OStream &J, bool WithSource) const {
  std::map<StringId, SourceLines> Sources;
  if (WithSource)
    Sources = readSources(Current.profile(), callsByImportance());
  writeColumn(J, "files", make_first_range(Files), [&](Ref File) {
    json::Object Lines;
    if (File.first == &Current)
      for (const auto &[Number, Text] : Sources[File.second])
        Lines[std::to_string(Number)] = Text;
    const StringRef Path = File.first->profile().string(File.second);
    return json::Object{{"path", printable(Path)},
                        {"url", textOrNull(encodePath(Path))},
                        {"lines", std::move(Lines)}};
  });
}

void StackTables::writeTables(json::OStream &J, bool WithSource) const {
  writeNodes(J);
  writeFrames(J);
  writeFiles(J, WithSource);
}
