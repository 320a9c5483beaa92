//===- ScratchArray.h - An array that is mapped when needed -----*- C++ -*-===//

#ifndef HEAPPROF_RUNTIME_SUPPORT_SCRATCHARRAY_H
#define HEAPPROF_RUNTIME_SUPPORT_SCRATCHARRAY_H

#include "runtime/os/Memory.h"
#include "runtime/support/Arena.h"
#include "runtime/support/Assert.h"

#include <cstddef>

namespace heapprof::rt {

/// Only the pages that are used take memory. It starts out empty, and is not
/// freed unless it is reset. Not thread-safe.
template <typename T> class ScratchArray {
public:
  /// Replaces the elements with \p NewSize that are all zeros.
  void reset(size_t NewSize) {
    if (Elements)
      os::unmapPages(Elements, Size * sizeof(T));
    Elements = NewSize != 0 ? static_cast<T *>(mapOrDie(NewSize * sizeof(T)))
                            : nullptr;
    Size = NewSize;
  }

  size_t size() const { return Size; }
  T *data() const { return Elements; }
  T &operator[](size_t Index) const {
    HEAPPROF_ASSERT(Index < Size);
    return Elements[Index];
  }

private:
  T *Elements = nullptr;
  size_t Size = 0;
};

} // namespace heapprof::rt

#endif // HEAPPROF_RUNTIME_SUPPORT_SCRATCHARRAY_H
