//===- VisibleMemory.cpp - os/Memory.h, in sight of ThreadSanitizer -------===//
//
// The runtime calls the kernel directly, and ThreadSanitizer would take a new
// mapping for the one that was there before. These go through libc. Mapping
// then counts as a write, so a leaf that is published without a release is
// reported even though it holds only zeros.
//
//===----------------------------------------------------------------------===//

#include "runtime/os/Memory.h"

#include <linux/membarrier.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace heapprof::rt {

static void *mapAt(void *Place, size_t Size, int Flags) {
  void *Pages =
      mmap(Place, Size, PROT_READ | PROT_WRITE,
           MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | Flags, -1, 0);
  return Pages == MAP_FAILED ? nullptr : Pages;
}

void *os::mapPages(size_t Size) { return mapAt(nullptr, Size, 0); }

void os::unmapPages(void *Begin, size_t Size) { munmap(Begin, Size); }

void os::releasePages(void *Begin, size_t Size) {
  mapAt(Begin, Size, MAP_FIXED);
}

/// This ends every walk of a made-up stack at its first frame.
bool os::isReadable(uintptr_t) { return false; }

/// ThreadSanitizer sees no order in this. It only keeps a stop from overlapping
/// an Update, and the order between the two must come from World itself.
void os::fenceAllThreads() {
  syscall(SYS_membarrier, MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED, 0, 0);
  if (syscall(SYS_membarrier, MEMBARRIER_CMD_PRIVATE_EXPEDITED, 0, 0) != 0)
    usleep(1000);
}

} // namespace heapprof::rt
