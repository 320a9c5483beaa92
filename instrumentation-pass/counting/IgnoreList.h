//===- IgnoreList.h - Functions that the user wants left alone --*- C++ -*-===//

#ifndef HEAPPROF_INSTRUMENTATION_PASS_COUNTING_IGNORELIST_H
#define HEAPPROF_INSTRUMENTATION_PASS_COUNTING_IGNORELIST_H

#include "instrumentation-pass/analysis/LLVM.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/SpecialCaseList.h"

#include <memory>
#include <string>
#include <vector>

namespace heapprof {

/// The `fun:`, `src:` and `mainfile:` entries of sanitizer special-case lists.
class IgnoreList {
public:
  static llvm::Expected<IgnoreList> read(llvm::ArrayRef<std::string> Paths);

  bool contains(const llvm::Function &F) const;

private:
  llvm::Error add(llvm::StringRef Path);

  /// The lists, cut wherever exceptions begin or end. An older SpecialCaseList
  /// cannot tell which of its entries is the last to match.
  std::vector<std::unique_ptr<llvm::SpecialCaseList>> Parts;
};

} // namespace heapprof

#endif // HEAPPROF_INSTRUMENTATION_PASS_COUNTING_IGNORELIST_H
