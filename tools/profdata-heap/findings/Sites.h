//===- Sites.h - The line that answers for a context ------------*- C++ -*-===//
//
// A finding points at a line that the user can change. From the allocator
// outwards, a stack has up to three calls that matter for that:
//
//     malloc < deflateInit < compress < copyString < handleRequest < main
//                            Library    Own          Line
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_TOOLS_PROFDATA_HEAP_FINDINGS_SITES_H
#define HEAPPROF_TOOLS_PROFDATA_HEAP_FINDINGS_SITES_H

#include "tools/profdata-heap/findings/Wrappers.h"
#include "llvm/ADT/DenseMap.h"
#include <string>
#include <vector>

namespace heapprof::findings {

/// A context, and the calls that answer for it.
struct SiteContext {
  /// Equal for the contexts of one site, in all instances of a template: those
  /// with the same line and the same library function.
  std::pair<uint64_t, uint64_t> Key;
  const Context *C;
  /// The user's innermost line, outside of their allocator.
  NodeId Own = RootNode;
  /// Own or, if that is in a wrapper, the call of the outermost wrapper.
  NodeId Line = RootNode;
  /// The function of a library that the user called, if that decides for itself
  /// what it allocates. RootNode for `strdup` or a standard container.
  NodeId Library = RootNode;

  auto operator<=>(const SiteContext &) const = default;
};

using Site = llvm::ArrayRef<SiteContext>;

/// Cuts \p Sorted wherever the key changes.
std::vector<Site> splitIntoSites(llvm::ArrayRef<SiteContext> Sorted);

class SiteFinder {
public:
  explicit SiteFinder(const View &V) : V(V) {}

  /// Returns all contexts of the view, sorted.
  std::vector<SiteContext> placeContexts() const;
  /// The user's innermost line. The site stands in if the stack has none.
  NodeId ownLine(const Context &C) const;
  /// The nearest caller of \p Callee that is a line of the user's and in no
  /// wrapper, or RootNode.
  NodeId callerOf(NodeId Callee) const;
  /// Equal for the calls on one line.
  uint64_t keyOf(NodeId Call) const;
  /// "parse (main.c:12)"
  std::string describe(NodeId Call) const;

private:
  NodeId findSource(NodeId From) const;
  Wrapping wrappingOf(NodeId Call, NodeId Callee) const;
  NodeId skipWrappers(NodeId Call, NodeId Callee, bool SizesVary) const;
  NodeId calleeOf(const Context &C, NodeId Call) const;
  NodeId findLibraryCall(const Context &C) const;

  const View &V;
  /// By the frames of a call and of its callee.
  mutable llvm::DenseMap<std::pair<FrameId, FrameId>, Wrapping> KnownWrappers;
};

} // namespace heapprof::findings

#endif // HEAPPROF_TOOLS_PROFDATA_HEAP_FINDINGS_SITES_H
