//===- RangeMap.h - Values for ranges of addresses --------------*- C++ -*-===//

#ifndef HEAPPROF_RUNTIME_SUPPORT_RANGEMAP_H
#define HEAPPROF_RUNTIME_SUPPORT_RANGEMAP_H

#include "runtime/os/Addresses.h"
#include "runtime/support/Arena.h"

#include <cstdint>
#include <optional>

namespace heapprof::rt {

/// The ranges never overlap. They are kept in a treap, so each operation takes
/// logarithmic time for each range that it touches. Not thread-safe.
class RangeMap {
public:
  struct Entry {
    AddressRange Range;
    uint32_t Value;
  };

  /// Replaces whatever was in \p Range.
  void assign(AddressRange Range, uint32_t Value);
  /// Entries that reach out of \p Range keep those parts.
  void erase(AddressRange Range);
  /// The lowest entry that overlaps \p Range, whole.
  std::optional<Entry> firstIn(AddressRange Range) const;

  /// The sum of the sizes of the ranges.
  uint64_t bytes() const { return Bytes; }
  void clear();

private:
  struct Node : Entry {
    Node *Lower;
    Node *Higher;
  };

  void insert(const Entry &New);
  void remove(uintptr_t Begin);

  Node *Root = nullptr;
  /// Linked by Higher.
  Node *Unused = nullptr;
  uint64_t Bytes = 0;
  Arena Memory;
};

} // namespace heapprof::rt

#endif // HEAPPROF_RUNTIME_SUPPORT_RANGEMAP_H
