//===- StableArray.h - An array whose elements stay put ---------*- C++ -*-===//

#ifndef HEAPPROF_RUNTIME_SUPPORT_STABLEARRAY_H
#define HEAPPROF_RUNTIME_SUPPORT_STABLEARRAY_H

#include "runtime/os/Memory.h"
#include "runtime/support/Arena.h"
#include "runtime/support/Assert.h"

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <utility>

namespace heapprof::rt {

/// Grows by chunks, to at most MaxSize elements. One thread at a time may
/// append, while any number use the elements that they know to exist.
template <typename T, size_t MaxSize> class StableArray {
public:
  T &operator[](size_t Index) const {
    HEAPPROF_ASSERT(Index < size());
    return Chunks[Index / ChunkSize][Index % ChunkSize];
  }

  uint32_t size() const { return Size.load(std::memory_order_acquire); }

  /// Returns the new element's index.
  uint32_t append(const T &Element) {
    return appendWith([&](T &New, uint32_t) { New = Element; });
  }

  /// \p Initialize is given the new element, which is all zeros, and its index.
  template <typename Initializer> uint32_t appendWith(Initializer Initialize) {
    const uint32_t Index = size();
    HEAPPROF_ASSERT(Index < MaxSize);
    if (Index % ChunkSize == 0)
      Chunks[Index / ChunkSize] =
          static_cast<T *>(mapOrDie(ChunkSize * sizeof(T)));
    Initialize(Chunks[Index / ChunkSize][Index % ChunkSize], Index);
    Size.store(Index + 1, std::memory_order_release);
    return Index;
  }

  void clearForTesting() {
    for (T *&Chunk : Chunks)
      if (Chunk)
        os::unmapPages(std::exchange(Chunk, nullptr), ChunkSize * sizeof(T));
    Size = 0;
  }

private:
  static constexpr size_t ChunkSize = size_t{1} << 13;

  T *Chunks[(MaxSize + ChunkSize - 1) / ChunkSize] = {};
  std::atomic<uint32_t> Size = 0;
};

} // namespace heapprof::rt

#endif // HEAPPROF_RUNTIME_SUPPORT_STABLEARRAY_H
