//===- Reports.h - The result of a trial, as text and JSON ------*- C++ -*-===//

#ifndef HEAPPROF_TOOLS_PROFDATA_HEAP_TRIAL_REPORTS_H
#define HEAPPROF_TOOLS_PROFDATA_HEAP_TRIAL_REPORTS_H

#include "tools/profdata-heap/trial/Trial.h"

namespace heapprof::trial {

void writeText(llvm::raw_ostream &OS, const Trial &T);
/// Writes what trial.schema.json describes.
void writeJson(llvm::raw_ostream &OS, const Trial &T);

} // namespace heapprof::trial

#endif // HEAPPROF_TOOLS_PROFDATA_HEAP_TRIAL_REPORTS_H
