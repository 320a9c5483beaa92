//===- SizedFree.cpp - C23's sized frees ----------------------------------===//

#include "runtime/interpose/extensions/Extensions.h"

namespace heapprof::rt {

// See SIZED_FREEING_EXTENSION.
EXTENSION(free_sized, void, free_sized, void *Block) { heapprof_free(Block); }
EXTENSION(free_sized, void, free_aligned_sized, void *Block) {
  heapprof_free(Block);
}

} // namespace heapprof::rt
