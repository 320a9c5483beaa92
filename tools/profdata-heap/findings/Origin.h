//===- Origin.h - Where the memory of a finding comes from ------*- C++ -*-===//

#ifndef HEAPPROF_TOOLS_PROFDATA_HEAP_FINDINGS_ORIGIN_H
#define HEAPPROF_TOOLS_PROFDATA_HEAP_FINDINGS_ORIGIN_H

#include "tools/profdata-heap/findings/Rules.h"

namespace heapprof::findings {

/// Sets the site of \p Out, which \p R has described from \p S, and adds to its
/// texts what lies below and above that line: a library, a wrapper, and the
/// caller that is most at fault.
void describeOrigin(const ProfileFacts &P, const Rule &R,
                    const PickedContexts &S, Finding &Out);

} // namespace heapprof::findings

#endif // HEAPPROF_TOOLS_PROFDATA_HEAP_FINDINGS_ORIGIN_H
