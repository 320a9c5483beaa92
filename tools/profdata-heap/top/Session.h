//===- Session.h - A live view on a terminal --------------------*- C++ -*-===//

#ifndef HEAPPROF_TOOLS_PROFDATA_HEAP_TOP_SESSION_H
#define HEAPPROF_TOOLS_PROFDATA_HEAP_TOP_SESSION_H

#include "tools/profdata-heap/top/Watcher.h"

namespace heapprof::top {

struct SessionOptions {
  Order By;
  Watcher::Clock::duration Interval;
  /// The process was started for this view, and the two end together.
  bool OwnsProcess;
};

/// Shows the process until the user quits.
llvm::Error runSession(Watcher &Source, const SessionOptions &Options);

} // namespace heapprof::top

#endif // HEAPPROF_TOOLS_PROFDATA_HEAP_TOP_SESSION_H
