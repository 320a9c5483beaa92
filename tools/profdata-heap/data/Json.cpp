//===- Json.cpp - What all JSON outputs share -----------------------------===//

#include "tools/profdata-heap/data/Json.h"
#include "profile/analysis/Names.h"
#include "profile/model/Units.h"

using namespace llvm;
using namespace heapprof;

json::Value heapprof::textOrNull(StringRef Text) {
  if (Text.empty())
    return nullptr;
  return json::isUTF8(Text) ? Text.str() : json::fixUTF8(Text);
}

void heapprof::writeInteger(json::OStream &J, StringRef Key,
                            std::optional<UInt128> Value) {
  J.attributeBegin(Key);
  J.rawValue(Value ? formatInteger(*Value) : "null");
  J.attributeEnd();
}

void heapprof::writeCaveats(json::OStream &J, ArrayRef<const View *> Views) {
  std::set<Caveat> All;
  for (const View *V : make_filter_range(Views, std::identity())) {
    All.insert(V->caveats().begin(), V->caveats().end());
    if (V->profile().isEstimated())
      All.insert(
          {"sampled", "the figures are estimates, scaled up from samples"});
  }
  J.attributeArray("caveats", [&] {
    for (const Caveat &Each : All)
      J.object([&] {
        J.attribute("kind", textOrNull(Each.Kind));
        J.attribute("message", textOrNull(Each.Message));
      });
  });
}

void heapprof::writeTotals(json::OStream &J, const Totals &Sum) {
  writeInteger(J, "allocations", Sum.Allocations);
  writeInteger(J, "bytes", Sum.Bytes);
  writeInteger(J, "accesses", Sum.Accesses);
  writeInteger(J, "peak_bytes", Sum.PeakBytes);
  writeInteger(J, "leaked_objects", Sum.LeakedObjects);
  writeInteger(J, "leaked_bytes", Sum.LeakedBytes);
  writeInteger(J, "temporary", Sum.Temporary);
  writeInteger(J, "lost_bytes", Sum.LostBytes);
  writeInteger(J, "reachable_bytes",
               Sum.LeakedBytes && Sum.LostBytes
                   ? std::optional(*Sum.LeakedBytes -
                                   std::min(*Sum.LostBytes, *Sum.LeakedBytes))
                   : std::nullopt);
  writeInteger(J, "pinned_bytes", Sum.PinnedBytes);
  writeInteger(J, "mapped_bytes", Sum.MappedBytes);
  writeInteger(J, "peak_resident_bytes", Sum.PeakResidentBytes);
}

void heapprof::writeLiveBlocks(json::OStream &J, const View &V) {
  const bool Known = V.totals().LeakedBytes.has_value();
  for (LeakKind Kind :
       {LeakKind::Leak, LeakKind::Permanent, LeakKind::Suppressed})
    J.attributeObject(toString(Kind), [&, Blocks = V.liveBlocks(Kind)] {
      writeInteger(J, "objects", valueIf(Known, Blocks.Objects));
      writeInteger(J, "bytes", valueIf(Known, Blocks.Bytes));
      writeInteger(J, "lost_bytes",
                   valueIf(V.totals().LostBytes.has_value(), Blocks.LostBytes));
    });
}

void heapprof::writeGroupKey(json::OStream &J, const View &V, NodeId Site,
                             Grouping By) {
  const Profile &P = V.profile();
  const Frame F = Groups::sharedPart(V, Site, By);
  const bool HasFunction = Site != RootNode && By <= Grouping::Function;
  J.attribute("function",
              textOrNull(HasFunction ? fullFunctionName(P, F) : ""));
  J.attribute("file", textOrNull(P.string(F.File)));
  J.attribute("line", valueIf(F.Line != 0, F.Line));
  J.attribute("column", valueIf(F.Column != 0, F.Column));
  J.attribute("module", textOrNull(P.string(F.Module)));
}

StringRef JsonFrames::render(const Node &N) {
  std::string &Text = Texts[N.Callee][N.Inlined];
  if (!Text.empty())
    return Text;
  const Profile &P = V.profile();
  const Frame &F = P.frame(N);
  raw_string_ostream OS(Text);
  json::OStream J(OS);
  J.object([&] {
    J.attribute("function", textOrNull(V.frames().fullName(N.Callee)));
    J.attribute("file", textOrNull(P.string(F.File)));
    J.attribute("line", valueIf(F.Line != 0, F.Line));
    J.attribute("column", valueIf(F.Column != 0, F.Column));
    J.attribute("module", textOrNull(P.string(F.Module)));
    J.attribute("inlined", N.Inlined);
    J.attribute("linkage_name", textOrNull(P.string(F.Function)));
    J.attribute("function_line", valueIf(F.FunctionLine != 0, F.FunctionLine));
    J.attribute("offset", valueIf(F.File == NoString, F.Offset));
  });
  return Text;
}

void JsonFrames::writeFrame(json::OStream &J, StringRef Key, NodeId Id) {
  J.attributeBegin(Key);
  J.rawValue(Id == RootNode ? "null" : render(V.profile().Nodes[Id]));
  J.attributeEnd();
}

void JsonFrames::writeStack(json::OStream &J, const Context &C) {
  J.attributeArray("stack", [&] {
    for (const Node &N : V.profile().stack(C))
      J.rawValue(render(N));
  });
  J.attribute("truncated", C.Kind == StackKind::Truncated);
  J.attribute("recursion_folded", C.Kind == StackKind::Folded);
  J.attribute("overflow", C.Kind == StackKind::Overflow);
}
