//===- Layout.h - The fields of a type, as JSON -----------------*- C++ -*-===//

#ifndef HEAPPROF_INSTRUMENTATION_PASS_TYPES_LAYOUT_H
#define HEAPPROF_INSTRUMENTATION_PASS_TYPES_LAYOUT_H

#include "instrumentation-pass/analysis/LLVM.h"

#include <string>

namespace heapprof::types {

/// Returns the JSON that follows a detail::Type, or "" if a part is unknown.
std::string describeLayout(const llvm::DIType *T);

/// Whether the C++ library allocates \p T one at a time, to hold a value.
bool isLibraryNode(const llvm::DIType *T);

} // namespace heapprof::types

#endif // HEAPPROF_INSTRUMENTATION_PASS_TYPES_LAYOUT_H
