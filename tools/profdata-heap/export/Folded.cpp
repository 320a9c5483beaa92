//===- Folded.cpp - Export folded stacks ----------------------------------===//
//
// The format has names only, so contexts that differ in their lines alone share
// a line of output.
//
//===----------------------------------------------------------------------===//

#include "profile/analysis/Names.h"
#include "tools/profdata-heap/export/Contributions.h"
#include "tools/profdata-heap/export/Exports.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

using namespace llvm;
using namespace heapprof;

/// The format has no quoting, so what would act as syntax is spelled in hex.
static std::string escapeName(StringRef Name) {
  std::string Text = join(split(escapeForTerminal(Name), ';'), "\\x3b");
  // flamegraph.pl takes "name 1 2" for a count before and after a change.
  const StringRef Stem = StringRef(Text).rtrim("0123456789.");
  if (Stem.ends_with(" "))
    Text.replace(Stem.size() - 1, 1, "\\x20");
  return Text;
}

namespace {

/// Tells which stacks of a profile read the same.
class NamedStacks {
public:
  explicit NamedStacks(const View &V);

  /// The first node whose stack has the same names as that of \p Id.
  NodeId representative(NodeId Id) const { return Representatives[Id]; }
  StringRef name(const Node &N) const { return Names[N.Callee]; }

private:
  StringSet<> Unique;
  std::vector<StringRef> Names;
  std::vector<NodeId> Representatives;
};

} // namespace

NamedStacks::NamedStacks(const View &V) : Representatives{RootNode} {
  const Profile &P = V.profile();
  for (FrameId Id = 0; Id < P.Frames.size(); ++Id)
    Names.push_back(
        Unique.insert(escapeName(V.frames().shortName(Id))).first->getKey());
  DenseMap<std::pair<NodeId, const char *>, NodeId> First;
  for (const Node &N : drop_begin(P.Nodes))
    Representatives.push_back(
        First
            .try_emplace({Representatives[N.Caller], name(N).data()},
                         Representatives.size())
            .first->second);
}

Error heapprof::checkFolded(const View &V, const Cost &By) {
  if (Error E = checkTotal(V.profile(), By, "a flame graph"))
    return E;
  return checkSum(V, By.Total, MaxExactInDouble, "folded stacks");
}

void heapprof::writeFolded(raw_ostream &OS, const View &V, const Cost &By) {
  const Profile &P = V.profile();
  const NamedStacks Stacks(V);
  MapVector<std::pair<StringRef, NodeId>, uint64_t> Lines;
  for (const Context &C : P.Contexts) {
    // Folded recursion still begins at main, and belongs in its tower.
    const bool IsRooted = C.Kind == StackKind::Folded && C.Leaf != RootNode;
    if (const uint64_t Amount = contributionOf(V, C, By.Total))
      Lines[{IsRooted ? "" : stackMarker(C), Stacks.representative(C.Leaf)}] +=
          Amount;
  }

  SmallVector<StringRef> Names;
  for (const auto &[Stack, Sum] : Lines) {
    const auto [Marker, Leaf] = Stack;
    Names.clear();
    for (NodeId Id = Leaf; Id != RootNode; Id = P.Nodes[Id].Caller)
      Names.push_back(Stacks.name(P.Nodes[Id]));
    if (!Marker.empty())
      Names.push_back(Marker);
    interleave(reverse(Names), OS, ";");
    OS << ' ' << Sum << '\n';
  }
}
