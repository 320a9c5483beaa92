//===- Screen.h - The lines of a live view ----------------------*- C++ -*-===//
//
// These know nothing of the terminal, and serve `--once` as well.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_TOOLS_PROFDATA_HEAP_TOP_SCREEN_H
#define HEAPPROF_TOOLS_PROFDATA_HEAP_TOP_SCREEN_H

#include "tools/profdata-heap/top/Sites.h"

namespace heapprof::top {

llvm::StringRef toString(Order By);

/// The process, its totals and its caveats.
std::vector<std::string> describeProcess(const Sites &All);

std::string describeColumns(const Sites &All, Order By);
/// The site's name is shortened if the line would be wider than \p Width.
std::string describeSite(const Sites &All, const Site &Row, size_t Width);

/// The figures of one of the stacks of a site, and then its frames.
std::vector<std::string> describeStack(const Sites &All, const Site &Row,
                                       size_t Index);

} // namespace heapprof::top

#endif // HEAPPROF_TOOLS_PROFDATA_HEAP_TOP_SCREEN_H
