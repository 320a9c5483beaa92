//===- Stacks.h - The stacks of a list of contexts --------------*- C++ -*-===//

#ifndef HEAPPROF_TOOLS_PROFDATA_HEAP_TEXT_STACKS_H
#define HEAPPROF_TOOLS_PROFDATA_HEAP_TEXT_STACKS_H

#include "tools/profdata-heap/text/Page.h"
#include "tools/profdata-heap/text/StackOutline.h"
#include <map>
#include <set>

namespace heapprof {

class StackList {
public:
  /// Each of \p Listed will show what tells it from the others.
  StackList(Page &Out, const View &V, llvm::ArrayRef<const Context *> Listed);

  void write(const Context &C, bool InFull = false) const;

private:
  void writeFrame(llvm::StringRef Label, OutlineFrame Shown) const;
  void writeOutline(const StackOutline &Outline) const;
  void writeAllFrames(const Context &C) const;

  Page &Out;
  const View &V;
  std::map<const Context *, StackOutline> Outlines;
  /// The columns shown for each file and line. One alone goes without saying.
  std::map<std::pair<StringId, uint32_t>, std::set<uint32_t>> Columns;
};

} // namespace heapprof

#endif // HEAPPROF_TOOLS_PROFDATA_HEAP_TEXT_STACKS_H
