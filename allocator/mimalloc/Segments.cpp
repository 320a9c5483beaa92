//===- Segments.cpp - What an address belongs to --------------------------===//

#include "allocator/mimalloc/Segments.h"

#include "allocator/mimalloc/Arenas.h"

#include <mimalloc.h>

namespace heapprof::alloc::mi {

Tag SegmentTags[NumSegments];

void noteNewSegment(const void *Block) {
  setTag(Block, tagOfClass(classOfArenaAt(Block)));
  // mimalloc looks only at the first of its cached segments. While that belongs
  // to another arena it takes new ones, and dirty ones pile up behind it.
  if (hasArenas() && mi_usable_size(Block) <= MaxPagedBlock)
    releaseUnownedMemory();
}

void releaseUnownedMemory() {
  // Collecting any heap does this, and an empty one has no pages to walk.
  if (mi_heap_t *Empty = mi_heap_new()) {
    mi_heap_collect(Empty, /*force=*/true);
    mi_heap_delete(Empty);
  }
}

} // namespace heapprof::alloc::mi
