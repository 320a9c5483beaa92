//===- Arena.h - Memory for the runtime itself ------------------*- C++ -*-===//
//
// The runtime takes nothing from the program's heap, so that it neither appears
// in the profile nor changes where the program's objects go.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_RUNTIME_SUPPORT_ARENA_H
#define HEAPPROF_RUNTIME_SUPPORT_ARENA_H

#include <cstddef>
#include <cstdint>

namespace heapprof::rt {

/// Maps \p Size bytes of zeros, or ends the process with a message.
void *mapOrDie(size_t Size);

/// Hands out zeroed memory that is freed all at once, or never. Not
/// thread-safe.
class Arena {
public:
  template <typename T> T *allocate(size_t Count = 1) {
    static_assert(alignof(T) <= Alignment);
    return static_cast<T *>(allocateBytes(Count * sizeof(T)));
  }

  void release();

private:
  static constexpr size_t Alignment = 16;

  struct alignas(Alignment) Block {
    Block *Previous;
    size_t Size;
  };

  void *allocateBytes(size_t Size);

  Block *Last = nullptr;
  size_t Used = 0;
};

} // namespace heapprof::rt

#endif // HEAPPROF_RUNTIME_SUPPORT_ARENA_H
