//===- Stacks.h - The stacks of a list of contexts --------------*- C++ -*-===//

#ifndef HEAPPROF_TOOLS_PROFDATA_HEAP_TEXT_STACKS_H
#define HEAPPROF_TOOLS_PROFDATA_HEAP_TEXT_STACKS_H

#include "tools/profdata-heap/text/Printer.h"
#include "tools/profdata-heap/text/StackOutline.h"
#include <map>
#include <set>

namespace heapprof {

class StackList {
public:
  /// The stack of each of \p Listed will show what tells it from the others.
  StackList(Printer &Out, const View &V,
            llvm::ArrayRef<const Context *> Listed);

  void write(const Context &C, bool InFull = false) const;

private:
  void writeFrame(llvm::StringRef Label, OutlineFrame Shown) const;
  void writeOutline(const StackOutline &Outline) const;
  void writeAllFrames(const Context &C) const;

  Printer &Out;
  const View &V;
  std::map<const Context *, StackOutline> Outlines;
  /// The columns of the calls on each line. They are printed only if there are
  /// several.
  std::map<std::pair<StringId, uint32_t>, std::set<uint32_t>> Columns;
};

} // namespace heapprof

#endif // HEAPPROF_TOOLS_PROFDATA_HEAP_TEXT_STACKS_H
