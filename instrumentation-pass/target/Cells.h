//===- Cells.h - What all updates of cells share ----------------*- C++ -*-===//

#ifndef HEAPPROF_INSTRUMENTATION_PASS_TARGET_CELLS_H
#define HEAPPROF_INSTRUMENTATION_PASS_TARGET_CELLS_H

#include "format/Detail.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/IR/Constant.h"
#include "llvm/Support/Alignment.h"

#include <map>

namespace heapprof {

/// What to add to the cells of some bytes, by their offset from a pointer.
using Steps = std::map<int64_t, detail::Cell>;

/// The steps of consecutive cells that share a test.
struct Piece {
  int64_t Offset;
  llvm::SmallVector<detail::Cell, 8> Cells;
};

/// Cuts \p Added into ascending pieces. \p Unit is the power of two cells that
/// one load can hold. A piece is a smaller power of two, or up to \p MaxUnits
/// whole units.
llvm::SmallVector<Piece> cutIntoPieces(const Steps &Added, size_t Unit,
                                       size_t MaxUnits);

template <typename T> llvm::StringRef bytesOf(llvm::ArrayRef<T> Values) {
  return {reinterpret_cast<const char *>(Values.data()),
          Values.size() * sizeof(T)};
}

/// Returns a global that holds \p Bytes, of which a module has only one.
llvm::Constant *constantInMemory(llvm::Module &M, llvm::StringRef Kind,
                                 llvm::StringRef Bytes, llvm::Align Alignment);

/// Returns the detail::Update with which the runtime adds \p Some.
llvm::Constant *updateRecord(llvm::Module &M, detail::Plane Which,
                             const Piece &Some);

} // namespace heapprof

#endif // HEAPPROF_INSTRUMENTATION_PASS_TARGET_CELLS_H
