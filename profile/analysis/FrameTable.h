//===- FrameTable.h - What reports ask about frames -------------*- C++ -*-===//

#ifndef HEAPPROF_PROFILE_ANALYSIS_FRAMETABLE_H
#define HEAPPROF_PROFILE_ANALYSIS_FRAMETABLE_H

#include "profile/model/Profile.h"
#include "llvm/ADT/BitVector.h"
#include <optional>
#include <string>
#include <vector>

namespace heapprof {

/// Caches the results of Names.h, since demangling is slow. Names may hold any
/// bytes.
class FrameTable {
public:
  /// The frames and nodes of \p P must not change while this lives.
  explicit FrameTable(const Profile &P);

  llvm::StringRef fullName(FrameId Id) const;
  llvm::StringRef shortName(FrameId Id) const;
  bool isLibrary(FrameId Id) const;
  /// Whether the call is in the user's code. The ELF entry point is not.
  bool isUserCode(NodeId Id) const;
  /// \p From or its nearest caller that is the user's code, or else RootNode.
  NodeId nearestUserCall(NodeId From) const;
  /// Whether the function that makes the call is called from several places.
  bool isShared(NodeId Id) const {
    return Shared[P.frame(P.Nodes[Id]).Function];
  }

  /// The allocation site of the stack that ends in \p Leaf: the user's
  /// innermost call outside of allocator wrappers. It is \p Leaf if the user
  /// has none.
  NodeId siteOf(NodeId Leaf) const;

private:
  struct Entry {
    std::string Full;
    std::string Short;
    std::optional<bool> Library;
  };

  const Profile &P;
  /// By StringId, the functions that are called from several places.
  llvm::BitVector Shared;
  /// The outermost nodes that call into a library.
  llvm::BitVector CallsLibrary;
  mutable std::vector<Entry> Entries;
};

} // namespace heapprof

#endif // HEAPPROF_PROFILE_ANALYSIS_FRAMETABLE_H
