//===- SiteMatcher.h - From source locations to sites -----------*- C++ -*-===//
//
// Calls are matched before anything is optimized, when each function has all of
// its calls and no others. A call is looked up later by its debug location,
// which inlining preserves. So a profile applies at any optimization level.
//
// A function is known by its name and by the name of its file. That is not
// enough for the static functions of x/util.c and y/util.c, and whole paths
// change when a tree moves. So each file of the module is first paired with the
// profiled file that it most resembles, which is called its origin.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_INSTRUMENTATION_PASS_HINTS_SITEMATCHER_H
#define HEAPPROF_INSTRUMENTATION_PASS_HINTS_SITEMATCHER_H

#include "instrumentation-pass/analysis/LLVM.h"
#include "profile/model/Plan.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"
#include <map>
#include <string>
#include <tuple>
#include <vector>

namespace heapprof::hints {

/// Whether the callee is a global `operator new` or `new[]` that allocates.
bool callsOperatorNew(const llvm::CallBase &Call);
/// Whether the callee is such an operator, or of the malloc family.
bool callsAllocator(const llvm::CallBase &Call);

/// Finds the profile's call sites among the calls of one module.
class SiteMatcher {
public:
  SiteMatcher(const llvm::Module &M, llvm::ArrayRef<CallSite> Sites);

  /// Returns the site at \p Location, whatever it was inlined into, or NoSite.
  SiteId siteAt(const llvm::DILocation *Location) const;
  /// The sites of the inline chain that were matched, outermost first.
  llvm::SmallVector<SiteId> chainAt(const llvm::DILocation *Location) const;

  /// Of the profile's sites, how many belong in this module and how many of
  /// those were found.
  unsigned numExpected() const { return NumExpected; }
  unsigned numFound() const { return NumFound; }

private:
  /// The name of a function, a line and a column.
  using Key = std::tuple<llvm::StringRef, unsigned, unsigned>;

  struct FunctionPart;
  using PartsByPath = std::map<std::string, std::vector<FunctionPart>>;

  void addFunction(const llvm::Function &F, PartsByPath &Files);
  void matchFile(llvm::StringRef Path, llvm::ArrayRef<FunctionPart> Parts,
                 llvm::ArrayRef<const CallSite *> Namesakes, bool IsOwnFile);
  void matchPart(const FunctionPart &Part, llvm::StringRef ProfiledPath,
                 bool OnlyIfComplete);

  llvm::ArrayRef<CallSite> Sites;
  /// The profile's sites in each function that the module defines.
  llvm::DenseMap<llvm::StringRef, llvm::SmallVector<const CallSite *>>
      SitesByFunction;
  /// The profiled files that define `main`.
  llvm::SmallVector<llvm::StringRef, 1> MainPaths;
  llvm::DenseMap<Key, SiteId> Matches;
  unsigned NumExpected = 0;
  unsigned NumFound = 0;
  unsigned NumInMissingFunctions = 0;
};

} // namespace heapprof::hints

#endif // HEAPPROF_INSTRUMENTATION_PASS_HINTS_SITEMATCHER_H
