//===- GroupNames.cpp - Names that tell groups apart ----------------------===//

#include "tools/profdata-heap/text/GroupNames.h"
#include "profile/analysis/Names.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringMap.h"

using namespace llvm;
using namespace heapprof;
using namespace heapprof::text;

namespace {
/// Each adds to those before it.
enum class Detail : uint8_t { Least, Column, Signature, Path, Symbol };
} // namespace

static std::string nameFileOrModule(const Profile &P, const Frame &F,
                                    Grouping By) {
  if (F.File != NoString)
    return escapeForTerminal(P.string(F.File));
  const std::string Module = F.Module == NoString
                                 ? "(unknown module)"
                                 : escapeForTerminal(P.string(F.Module));
  return By == Grouping::File ? "(no source, in " + Module + ")" : Module;
}

static std::string nameGroup(const Printer &Out, const GroupSite &G,
                             Grouping By, Detail Level) {
  const View &V = *G.V;
  const Profile &P = V.profile();
  if (G.Site == RootNode)
    return Out.call(V, RootNode);
  const Frame F = Groups::sharedPart(V, G.Site, By);
  if (By > Grouping::Function)
    return nameFileOrModule(P, F, By);

  std::string Where;
  if (By == Grouping::Site || F.File != NoString)
    Where = describePlace(P, F, Level >= Detail::Path, Level >= Detail::Column);
  if (Level >= Detail::Symbol)
    Where += escapeForTerminal(
        (" (" + P.string(F.Function) + " in " + P.string(F.Module) + ")")
            .str());
  const FrameId Id = P.Nodes[G.Site].Callee;
  if (Level >= Detail::Signature)
    return Out.call(escapeForTerminal(V.frames().fullName(Id)), Where,
                    /*Room=*/SIZE_MAX);
  return Out.call(escapeForTerminal(V.frames().shortName(Id)), Where,
                  Printer::RoomInTable);
}

std::vector<std::string>
text::nameGroups(const Printer &Out, ArrayRef<GroupSite> Sites, Grouping By) {
  std::vector<std::string> Names(Sites.size());
  auto Ambiguous = to_vector(seq(Sites.size()));
  for (const Detail Level : {Detail::Least, Detail::Column, Detail::Signature,
                             Detail::Path, Detail::Symbol}) {
    StringMap<size_t> Uses;
    for (const size_t Index : Ambiguous)
      ++Uses[Names[Index] = nameGroup(Out, Sites[Index], By, Level)];
    erase_if(Ambiguous, [&](size_t Index) { return Uses[Names[Index]] == 1; });
  }
  return Names;
}
