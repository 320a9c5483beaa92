//===- GroupNames.h - Names that tell groups apart --------------*- C++ -*-===//

#ifndef HEAPPROF_TOOLS_PROFDATA_HEAP_TEXT_GROUPNAMES_H
#define HEAPPROF_TOOLS_PROFDATA_HEAP_TEXT_GROUPNAMES_H

#include "profile/analysis/Groups.h"
#include "tools/profdata-heap/text/Printer.h"

namespace heapprof::text {

/// Stands for the contexts that are grouped with one of this site.
struct GroupSite {
  const View *V;
  NodeId Site;
};

/// Says what the contexts of each group have in common. Names that would read
/// the same, as those of overloads do, get as much detail as tells them apart.
std::vector<std::string>
nameGroups(const Printer &Out, llvm::ArrayRef<GroupSite> Sites, Grouping By);

} // namespace heapprof::text

#endif // HEAPPROF_TOOLS_PROFDATA_HEAP_TEXT_GROUPNAMES_H
