//===- CellUpdate.h - The code that updates cells ---------------*- C++ -*-===//

#ifndef HEAPPROF_INSTRUMENTATION_PASS_DETAIL_CELLUPDATE_H
#define HEAPPROF_INSTRUMENTATION_PASS_DETAIL_CELLUPDATE_H

#include "format/Detail.h"
#include "llvm/IR/IRBuilder.h"

#include <map>

namespace heapprof {

/// What to add to the cells of some bytes, by their offset from a pointer.
using Steps = std::map<int64_t, detail::Cell>;

/// Returns the entry for \p Base in a plane's table.
llvm::Value *emitLookup(llvm::IRBuilderBase &Builder, detail::Plane Which,
                        llvm::Value *Base);

/// Writes no other cells than those of \p Added.
void emitUpdate(llvm::IRBuilderBase &Builder, detail::Plane Which,
                llvm::Value *Entry, llvm::Value *Base, const Steps &Added);

} // namespace heapprof

#endif // HEAPPROF_INSTRUMENTATION_PASS_DETAIL_CELLUPDATE_H
