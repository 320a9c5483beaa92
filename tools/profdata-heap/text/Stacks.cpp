//===- Stacks.cpp - The stacks of a list of contexts ----------------------===//

#include "tools/profdata-heap/text/Stacks.h"
#include "profile/analysis/Names.h"
#include "profile/model/Units.h"

using namespace llvm;
using namespace heapprof;

StackList::StackList(Printer &Out, const View &V,
                     ArrayRef<const Context *> Listed)
    : Out(Out), V(V) {
  auto Note = [&](FrameId Id) {
    const Frame &F = V.profile().Frames[Id];
    Columns[{F.File, F.Line}].insert(F.Column);
  };
  std::vector<StackOutline> All = outlineStacks(V, Listed);
  for (auto [C, Outline] : zip_equal(Listed, All)) {
    for_each(Outline.Callees, Note);
    for (const OutlineFrame &Caller : Outline.Callers)
      Note(Caller.Id);
    Outlines[C] = std::move(Outline);
  }
}

void StackList::writeFrame(StringRef Label, OutlineFrame Shown) const {
  const Frame &F = V.profile().Frames[Shown.Id];
  const std::string Note =
      Shown.Skipped == 0
          ? ""
          : "  (" + formatCount(Shown.Skipped + 1) + " frames up)";
  Out.row(Label,
          Out.call(escapeForTerminal(V.frames().shortName(Shown.Id)),
                   describePlace(V.profile(), F, /*WithPath=*/false,
                                 Columns.at({F.File, F.Line}).size() > 1),
                   Printer::Width - Printer::LabelWidth - Note.size()) +
              Note);
}

void StackList::writeOutline(const StackOutline &Outline) const {
  writeFrame("at", Outline.Callers.front());
  for (FrameId Callee : Outline.Callees)
    writeFrame("via", {Callee});
  for (const OutlineFrame &Caller : drop_begin(Outline.Callers))
    writeFrame("from", Caller);
}

void StackList::writeAllFrames(const Context &C) const {
  const Profile &P = V.profile();
  StringRef Label = "at";
  for (const Node &N : P.stack(C))
    Out.row(std::exchange(Label, "from"),
            Out.call(escapeForTerminal(V.frames().fullName(N.Callee)),
                     describePlace(P, P.frame(N), /*WithPath=*/true,
                                   /*WithColumn=*/true),
                     /*Room=*/SIZE_MAX) +
                (N.Inlined ? "  (inlined)" : ""));
}

void StackList::write(const Context &C, bool InFull) const {
  if (C.Kind == StackKind::Overflow)
    Out.row("at", "(all stacks past the runtime's limit on contexts)");
  else if (C.Leaf == RootNode)
    Out.row("at", Out.call(V, RootNode));
  else if (InFull)
    writeAllFrames(C);
  else
    writeOutline(Outlines.at(&C));
  if (C.Kind == StackKind::Truncated)
    Out.row("from", "(outer frames were not recorded)");
  else if (C.Kind == StackKind::Folded)
    Out.row("from", "(repeats of recursive calls were left out)");
}
