//===- ThreadNames.h - The names that threads have had ----------*- C++ -*-===//
//
// Allocations are counted by the name that their thread has at the time. So the
// figures take no more space however many threads come and go.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_RUNTIME_TRACKING_THREADNAMES_H
#define HEAPPROF_RUNTIME_TRACKING_THREADNAMES_H

#include "runtime/support/Lock.h"

#include <array>
#include <atomic>
#include <cstdint>

namespace heapprof::rt {

using NameId = uint8_t;

class ThreadNames {
public:
  /// As the kernel keeps a name, padded with zeros.
  using Name = std::array<char, 16>;

  static constexpr size_t MaxNames = 256;
  /// The name that the process started with.
  static constexpr NameId Initial = 0;
  /// Stands for all names after the table is full.
  static constexpr NameId Overflow = MaxNames - 1;

  void setInitial(const char *Text) { Names[Initial] = cut(Text); }
  /// To be called within a ThreadScope.
  NameId intern(const char *Text);

  /// The names below this never change, and may be read without the lock.
  size_t size() const { return Size; }
  Name operator[](NameId Id) const {
    return Id == Overflow ? cut("(other names)") : Names[Id];
  }

  void restartAfterFork() { AppendLock.breakAfterFork(); }

private:
  static Name cut(const char *Text);

  Name Names[Overflow] = {};
  std::atomic<size_t> Size = 1;
  Lock AppendLock;
};

inline constinit ThreadNames TheThreadNames;

} // namespace heapprof::rt

#endif // HEAPPROF_RUNTIME_TRACKING_THREADNAMES_H
