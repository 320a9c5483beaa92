//===- Massif.cpp - Export the timeline in Massif's format ----------------===//
//
// A file has a snapshot for each moment of the run with the highest peak, and
// one for the peak. Each has a tree that leads from allocations to their
// callers:
//
//   n2: 900 (heap allocation functions) malloc/new/new[], --alloc-fns, etc.
//    n1: 800 0x0: grow (table.c:12)
//     n0: 800 0x0: main (main.c:5)
//    n0: 100 in 1 place, below massif's threshold (1.00%)
//
// The number after the n counts the children.
//
//===----------------------------------------------------------------------===//

#include "profile/analysis/Names.h"
#include "profile/model/Moments.h"
#include "profile/model/Units.h"
#include "tools/profdata-heap/export/Exports.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace heapprof;

namespace {

/// The bytes of a context, and the next of its frames on the way out.
struct Share {
  NodeId Call;
  uint64_t Bytes;
};

struct Branch {
  FrameId Call = 0;
  UInt128 Bytes = 0;
  std::vector<Share> Callers;
};

class MassifWriter {
public:
  MassifWriter(raw_ostream &OS, const View &V) : OS(OS), V(V), P(V.profile()) {}

  /// Has no tree without \p BytesOf.
  void writeSnapshot(Level At, StringRef Kind,
                     function_ref<uint64_t(const Figures &)> BytesOf = nullptr);

private:
  void writeNode(const Twine &Label, UInt128 Bytes, ArrayRef<Share> Callers,
                 unsigned Depth);
  std::string describe(FrameId Call) const;

  raw_ostream &OS;
  const View &V;
  const Profile &P;
  size_t NumSnapshots = 0;
  /// Smaller branches of the current tree are summed up.
  UInt128 Threshold = 0;
};

} // namespace

std::string MassifWriter::describe(FrameId Call) const {
  const Frame &F = P.Frames[Call];
  const std::string Place = F.File == NoString
                                ? "in " + P.string(F.Module).str()
                                : sys::path::filename(P.string(F.File)).str() +
                                      ":" + std::to_string(F.Line);
  // ms_print takes a '#' for the start of a comment.
  std::string Text = escapeForTerminal(
      ("0x0: " + V.frames().fullName(Call) + " (" + Place + ")").str());
  std::ranges::replace(Text, '#', '_');
  return Text;
}

void MassifWriter::writeNode(const Twine &Label, UInt128 Bytes,
                             ArrayRef<Share> Callers, unsigned Depth) {
  constexpr unsigned MaxDepth = 200; // Massif's own limit.
  MapVector<FrameId, Branch> ByFrame;
  for (const auto &[Call, Part] : Callers)
    if (Call != RootNode && Depth < MaxDepth) {
      Branch &B = ByFrame[P.Nodes[Call].Callee];
      B.Call = P.Nodes[Call].Callee;
      B.Bytes += Part;
      B.Callers.push_back({P.Nodes[Call].Caller, Part});
    }
  auto Branches = to_vector(make_pointer_range(make_second_range(ByFrame)));
  const size_t NumSmall = llvm::count_if(
      Branches, [&](const Branch *B) { return B->Bytes < Threshold; });
  std::ranges::sort(Branches, {}, [](const Branch *B) {
    return std::pair(~B->Bytes, B->Call);
  });
  Branches.pop_back_n(NumSmall);
  UInt128 Rest = Bytes;
  for (const Branch *B : Branches)
    Rest -= B->Bytes;
  const bool HasRest = Rest != 0 && (Depth == 0 || !ByFrame.empty());

  OS.indent(Depth) << 'n' << Branches.size() + (HasRest ? 1 : 0) << ": "
                   << formatInteger(Bytes) << ' ' << Label << '\n';
  for (const Branch *B : Branches)
    writeNode(describe(B->Call), B->Bytes, B->Callers, Depth + 1);
  if (HasRest)
    OS.indent(Depth + 1) << "n0: " << formatInteger(Rest) << " in "
                         << (NumSmall > 1 ? Twine(NumSmall) + " places, all"
                                          : Twine("1 place,"))
                         << " below massif's threshold (1.00%)\n";
}

void MassifWriter::writeSnapshot(
    Level At, StringRef Kind, function_ref<uint64_t(const Figures &)> BytesOf) {
  std::vector<Share> Shares;
  UInt128 Sum = 0;
  for (const Context &C : P.Contexts)
    if (const uint64_t Bytes = BytesOf ? BytesOf(C.Stats) : 0) {
      Shares.push_back({C.Leaf, Bytes});
      Sum += Bytes;
    }
  const UInt128 Total =
      V.numLeftOut() != 0 ? Sum : std::max<UInt128>(Sum, At.Bytes);
  constexpr StringLiteral Rule = "#-----------\n";
  OS << Rule << "snapshot=" << NumSnapshots++ << '\n'
     << Rule << "time=" << At.TimeNs / 1'000'000 << '\n'
     << "mem_heap_B=" << formatInteger(Total) << '\n'
     << "mem_heap_extra_B=0\nmem_stacks_B=0\nheap_tree=" << Kind << '\n';
  Threshold = Total / 100;
  if (BytesOf)
    writeNode("(heap allocation functions) malloc/new/new[], --alloc-fns, etc.",
              Total, Shares, 0);
}

Error heapprof::checkMassif(const View &V, const Cost &) {
  const Run &R = *V.profile().peakRun();
  if (R.Timeline.empty())
    return createStringError("--format=massif needs a profile with a timeline");
  if (V.numLeftOut() != 0 &&
      (R.Moments.empty() || any_of(R.Moments, isSketchy)))
    return createStringError("this profile does not have all contexts over "
                             "time, so --format=massif goes with no selection");
  return Error::success();
}

void heapprof::writeMassif(raw_ostream &OS, const View &V, const Cost &) {
  const Run &R = *V.profile().peakRun();
  OS << "desc: exported by profdata-heap\ncmd: "
     << escapeForTerminal(V.profile().string(R.Program)) << "\ntime_unit: ms\n";
  MassifWriter Out(OS, V);
  std::optional<Level> Peak = std::ranges::max(R.Timeline, {}, &Level::Bytes);
  auto WritePeakBy = [&](uint64_t TimeNs) {
    if (!Peak || Peak->TimeNs > TimeNs)
      return;
    Out.writeSnapshot(*Peak, "peak",
                      [](const Figures &F) { return F.BytesAtPeak; });
    Peak.reset();
  };
  for (const Moment &M : R.Moments) {
    if (M.TimeNs != 0)
      WritePeakBy(M.TimeNs);
    Out.writeSnapshot({M.TimeNs, M.Bytes}, "detailed",
                      [&](const Figures &F) { return liveAt(F, M); });
  }
  if (R.Moments.empty())
    for (const Level &L : R.Timeline) {
      WritePeakBy(L.TimeNs);
      Out.writeSnapshot(L, "empty");
    }
  WritePeakBy(UINT64_MAX);
}
