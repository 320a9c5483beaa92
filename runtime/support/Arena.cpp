//===- Arena.cpp - Memory for the runtime itself --------------------------===//

#include "runtime/support/Arena.h"

#include "runtime/os/Memory.h"
#include "runtime/support/Diagnostics.h"

#include <algorithm>

namespace heapprof::rt {

void *mapOrDie(size_t Size) {
  void *Pages = os::mapPages(Size);
  if (!Pages)
    die("cannot map ", Size,
        " bytes for the profiler's tables; raise `ulimit -v` or "
        "vm.max_map_count");
  return Pages;
}

void *Arena::allocateBytes(size_t Size) {
  constexpr size_t MinBlockSize = size_t{256} << 10;
  Size = alignUp(Size, Alignment);
  if (!Last || Size > Last->Size - Used) {
    const size_t BlockSize = std::max(MinBlockSize, sizeof(Block) + Size);
    auto *New = static_cast<Block *>(mapOrDie(BlockSize));
    *New = {Last, BlockSize};
    Last = New;
    Used = sizeof(Block);
  }
  Used += Size;
  return reinterpret_cast<char *>(Last) + Used - Size;
}

void Arena::release() {
  while (Block *Dead = Last) {
    Last = Dead->Previous;
    os::unmapPages(Dead, Dead->Size);
  }
}

} // namespace heapprof::rt
