//===- Suppressions.h - Leaks that the user accepts -------------*- C++ -*-===//
//
// LeakSanitizer's syntax. Each line `leak:PATTERN` accepts the stacks that have
// PATTERN within the name of a function, a file or a module. `*` matches
// anything, and `^` and `$` anchor the pattern.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_PROFILE_ANALYSIS_SUPPRESSIONS_H
#define HEAPPROF_PROFILE_ANALYSIS_SUPPRESSIONS_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include <string>
#include <vector>

namespace heapprof {

class Suppressions {
public:
  llvm::Error addFile(llvm::StringRef Path);

  bool empty() const { return Patterns.empty(); }
  bool matches(llvm::StringRef Name) const;

private:
  llvm::Error addLine(llvm::StringRef Line);

  std::vector<std::string> Patterns;
};

} // namespace heapprof

#endif // HEAPPROF_PROFILE_ANALYSIS_SUPPRESSIONS_H
