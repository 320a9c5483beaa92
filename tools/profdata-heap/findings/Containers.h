//===- Containers.h - Standard containers that grow -------------*- C++ -*-===//

#ifndef HEAPPROF_TOOLS_PROFDATA_HEAP_FINDINGS_CONTAINERS_H
#define HEAPPROF_TOOLS_PROFDATA_HEAP_FINDINGS_CONTAINERS_H

#include "profile/analysis/View.h"
#include <optional>
#include <vector>

namespace heapprof {

/// Knows the functions in which libstdc++ and libc++ reallocate.
class GrowingContainers {
public:
  explicit GrowingContainers(const View &V)
      : V(V), Roles(V.profile().Frames.size()) {}

  /// The container, such as "std::vector", whose storage \p C allocates when it
  /// is full. Empty if there is none on which the user could call `reserve`.
  llvm::StringRef find(const Context &C) const;

private:
  enum class Role : uint8_t { Other, Grows, RulesOutGrowth };

  Role roleOf(FrameId Id) const;

  const View &V;
  mutable std::vector<std::optional<Role>> Roles;
};

} // namespace heapprof

#endif // HEAPPROF_TOOLS_PROFDATA_HEAP_FINDINGS_CONTAINERS_H
