//===- Findings.cpp - What a person should fix ----------------------------===//

#include "tools/profdata-heap/findings/Findings.h"
#include "profile/Units.h"
#include "tools/profdata-heap/analysis/Cost.h"

using namespace llvm;
using namespace heapprof;

std::vector<Finding> heapprof::findProblems(const View &V) {
  const Profile &P = V.profile();
  std::vector<Finding> Found;
  if (!P.allExited())
    return Found;
  for (const Context *C : rankRows(P.Contexts, *findCost("leaked"), 10))
    if (C->Stats.LeakedBytes != 0 && V.leakKind(*C) == LeakKind::Leak)
      Found.push_back({"leak",
                       formatBytes(C->Stats.LeakedBytes) + " is never freed",
                       formatCount(C->Stats.LeakedObjects) + " of " +
                           formatCount(C->Stats.Allocations) +
                           " objects were live at exit.",
                       "Free them, or accept them with --suppressions.",
                       V.siteOf(*C),
                       {C}});
  return Found;
}
