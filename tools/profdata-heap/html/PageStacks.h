//===- PageStacks.h - The stacks of a page ----------------------*- C++ -*-===//

#ifndef HEAPPROF_TOOLS_PROFDATA_HEAP_HTML_PAGESTACKS_H
#define HEAPPROF_TOOLS_PROFDATA_HEAP_HTML_PAGESTACKS_H

#include "profile/analysis/View.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Support/JSON.h"

namespace heapprof::html {

/// Numbers the nodes, frames, functions and files that some contexts use.
class StackTables {
public:
  /// With \p IsComparison, contexts may come from another version too. Its
  /// functions are the same as those of \p Current in whatever folder they were
  /// built, and its source is not quoted, since the files will have changed.
  explicit StackTables(const View &Current, bool IsComparison = false)
      : Current(Current), IsComparison(IsComparison) {}

  /// Add the most important context first.
  void add(const View &V, const Context &C);

  /// Writes the columns that all pages have of their contexts.
  void writeContextColumns(llvm::json::OStream &J) const;
  /// Writes the attributes `nodes`, `frames`, `functions` and `files`.
  void writeTables(llvm::json::OStream &J, bool WithSource) const;

private:
  /// A NodeId, FrameId or StringId, and the view that it belongs to.
  using Ref = std::pair<const View *, uint32_t>;
  using FunctionName = std::tuple<llvm::StringRef, llvm::StringRef, uint64_t>;

  void addNode(const View &V, NodeId Id);
  /// It is -1 for RootNode.
  int64_t indexOf(const View &V, NodeId Id) const;
  FunctionName nameOf(Ref Call) const;
  std::vector<FrameId> callsByImportance() const;
  void writeNodes(llvm::json::OStream &J) const;
  void writeFrames(llvm::json::OStream &J) const;
  void writeFiles(llvm::json::OStream &J, bool WithSource) const;

  const View &Current;
  bool IsComparison;
  std::vector<std::pair<const View *, const Context *>> Rows;
  /// Callers come first.
  llvm::MapVector<Ref, size_t> Nodes;
  llvm::MapVector<Ref, size_t> Frames;
  llvm::DenseMap<FunctionName, size_t> FunctionIndex;
  /// A frame of each.
  std::vector<Ref> Functions;
  llvm::MapVector<Ref, size_t> Files;
};

/// Whether \p C is known to have been in the process whose peak \p V has. For
/// other contexts, 0 bytes at the peak says nothing of their own process.
bool isInPeakRun(const View &V, const Context &C);

} // namespace heapprof::html

#endif // HEAPPROF_TOOLS_PROFDATA_HEAP_HTML_PAGESTACKS_H
