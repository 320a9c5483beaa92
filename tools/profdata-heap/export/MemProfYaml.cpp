//===- MemProfYaml.cpp - Export for LLVM's MemProf ------------------------===//
//
// MemProf files its data by function. A function's record has the allocations
// that were made in it or inlined into it, and the other calls in it that are
// on some allocation's stack.
//
//===----------------------------------------------------------------------===//

#include "tools/profdata-heap/export/Exports.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/YAMLParser.h"
#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <vector>

using namespace llvm;
using namespace heapprof;

/// Clang looks a function up by the exact name that it has before it is
/// optimized. So the suffixes of the front end stay, such as ".__uniq.123" or a
/// target's ".avx2", and those of the copies that are made later go.
static StringRef nameBeforeOptimization(StringRef Name) {
  for (StringRef Rest = Name.split('.').second; !Rest.empty();
       Rest = Rest.split('.').second)
    if (is_contained({"llvm", "part", "cold", "specialized", "memprof",
                      "resume", "destroy", "cleanup", "isra", "constprop"},
                     Rest.split('.').first))
      return Name.drop_back(Rest.size() + 1);
  return Name;
}

namespace {

/// The frames of one machine call, innermost first.
using InlineChain = std::vector<FrameId>;

struct FunctionRecord {
  std::vector<const Context *> Allocations;
  std::set<InlineChain> Calls;
};

class YamlWriter {
public:
  YamlWriter(raw_ostream &OS, const Profile &P) : OS(OS), P(P) {}

  void write();

private:
  /// Moves \p Id past the frames of the call that it begins.
  InlineChain takeChain(NodeId &Id) const;
  StringRef functionOf(FrameId Id) const {
    return nameBeforeOptimization(P.string(P.Frames[Id].Function));
  }

  void collect();
  void writeChain(const InlineChain &Chain);
  void writeAllocation(const Context &C);

  raw_ostream &OS;
  const Profile &P;
  std::map<StringRef, FunctionRecord> Records;
};

} // namespace

InlineChain YamlWriter::takeChain(NodeId &Id) const {
  InlineChain Chain;
  for (bool Inlined = true; Inlined && Id != RootNode;
       Id = P.Nodes[Id].Caller) {
    const Node &N = P.Nodes[Id];
    if (P.frame(N).Line != 0 && P.frame(N).Function != NoString)
      Chain.push_back(N.Callee);
    Inlined = N.Inlined;
  }
  return Chain;
}

void YamlWriter::collect() {
  std::vector<bool> Seen(P.Nodes.size());
  for (const Context &C : P.Contexts) {
    NodeId Id = C.Leaf;
    const InlineChain Allocation = takeChain(Id);
    if (C.Stats.Allocations == 0 || Allocation.empty())
      continue;
    for (const FrameId Frame : Allocation)
      if (auto &List = Records[functionOf(Frame)].Allocations;
          List.empty() || List.back() != &C)
        List.push_back(&C);

    while (Id != RootNode && !Seen[Id]) {
      Seen[Id] = true;
      const InlineChain Call = takeChain(Id);
      for (const FrameId Frame : Call)
        Records[functionOf(Frame)].Calls.insert(Call);
    }
  }
}

void YamlWriter::writeChain(const InlineChain &Chain) {
  for (const auto [Index, Id] : enumerate(Chain)) {
    const Frame &F = P.Frames[Id];
    // The compiler keeps 16 bits of the offset.
    OS << "          - { Function: \"" << yaml::escape(functionOf(Id))
       << "\", LineOffset: " << static_cast<uint16_t>(F.Line - F.FunctionLine)
       << ", Column: " << F.Column
       << ", IsInlineFrame: " << (Index + 1 < Chain.size() ? "true" : "false")
       << " }\n";
  }
}

void YamlWriter::writeAllocation(const Context &C) {
  OS << "      - Callstack:\n";
  for (NodeId Id = C.Leaf; Id != RootNode;)
    writeChain(takeChain(Id));

  // MemProf counts objects in 32 bits, and uses only the means of its totals.
  const Figures &F = C.Stats;
  const auto Count =
      static_cast<long double>(std::min<uint64_t>(F.Allocations, UINT32_MAX));
  const auto TotalOf = [&](long double Mean) {
    return static_cast<uint64_t>(
        std::min<long double>(std::round(Mean * Count), UINT64_MAX));
  };
  const long double Objects = F.Allocations;
  const uint64_t Accesses = F.Accesses.value_or(AccessCounts()).Total;
  const long double Milliseconds =
      static_cast<long double>(F.TotalLifetimeNs) / Objects / 1e6;
  // Its densities are in hundredths of an access per byte, and per second.
  const long double Density = 100 * F.density().value_or(0);
  OS << "        MemInfoBlock:"
     << "\n          AllocCount: " << TotalOf(1)
     << "\n          TotalAccessCount: " << TotalOf(Accesses / Objects)
     << "\n          TotalSize: " << TotalOf(F.Bytes / Objects)
     << "\n          TotalLifetime: " << TotalOf(Milliseconds)
     << "\n          TotalAccessDensity: " << TotalOf(Density)
     << "\n          TotalLifetimeAccessDensity: "
     << TotalOf(Density * 1000 / std::max(Milliseconds, 1.0L)) << "\n";
}

void YamlWriter::write() {
  collect();
  OS << "---\nHeapProfileRecords:" << (Records.empty() ? " []\n" : "\n");
  for (const auto &[Function, Record] : Records) {
    OS << "  - GUID: \"" << yaml::escape(Function) << "\"\n";
    OS << "    AllocSites:" << (Record.Allocations.empty() ? " []\n" : "\n");
    for (const Context *C : Record.Allocations)
      writeAllocation(*C);
    OS << "    CallSites:" << (Record.Calls.empty() ? " []\n" : "\n");
    for (const InlineChain &Call : Record.Calls) {
      OS << "      - Frames:\n";
      writeChain(Call);
    }
  }
  OS << "...\n";
}

static Error makeLacksError(StringRef What) {
  return createStringError("MemProf needs " + What +
                           ", which this profile lacks");
}

Error heapprof::checkMemProfYaml(const View &V, const Cost &) {
  const Profile &P = V.profile();
  if (!V.totals().Accesses)
    return makeLacksError("access counts");
  if (!V.totals().Allocations)
    return makeLacksError("counts of all allocations");
  if (!all_of(P.Runs, [](const Run &R) { return R.has(Measure::Lifetimes); }))
    return makeLacksError("lifetimes");
  if (!P.Contexts.empty() &&
      none_of(P.Frames, [](const Frame &F) { return F.Line != 0; }))
    return makeLacksError("source lines");

  // A chain is written once for each function in it.
  constexpr uint32_t MaxInlineDepth = 1024;
  std::vector<uint32_t> InlineDepth(P.Nodes.size());
  for (NodeId Id = RootNode + 1; Id < P.Nodes.size(); ++Id) {
    const Node &N = P.Nodes[Id];
    InlineDepth[Id] = N.Inlined ? InlineDepth[N.Caller] + 1 : 0;
    if (InlineDepth[Id] > MaxInlineDepth)
      return createStringError(
          "too large for MemProf: a call is inlined over " +
          Twine(MaxInlineDepth) + " deep");
  }
  return Error::success();
}

void heapprof::writeMemProfYaml(raw_ostream &OS, const View &V, const Cost &) {
  YamlWriter(OS, V.profile()).write();
}
