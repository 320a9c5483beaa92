//===- Memory.cpp - Pages from the kernel ---------------------------------===//

#include "runtime/platform/Memory.h"

#include "runtime/platform/File.h"
#include "runtime/platform/Process.h"
#include "runtime/platform/Syscall.h"

#include <algorithm>
#include <atomic>
#include <linux/membarrier.h>
#include <sys/mman.h>

namespace heapprof::platform {

/// Only a hint: if the place is taken, the kernel picks another.
static std::atomic<uintptr_t> NextMapping;

void keepMappingsApart() {
  // The kernel works down from the top.
  NextMapping = uintptr_t{8} << 40;
}

void *mapPages(size_t Size) {
  const uintptr_t Hint =
      NextMapping == 0 ? 0 : NextMapping.fetch_add(alignUp(Size, PageSize));
  const long Result =
      systemCall(SYS_mmap, Hint, Size, PROT_READ | PROT_WRITE,
                 MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (Result < 0)
    return nullptr;
  // Most of the runtime's tables are sparse.
  systemCall(SYS_madvise, Result, Size, MADV_NOHUGEPAGE);
  return reinterpret_cast<void *>(Result);
}

void unmapPages(void *Begin, size_t Size) {
  systemCall(SYS_munmap, Begin, Size);
}

void releasePages(void *Begin, size_t Size) {
  if (systemCall(SYS_madvise, Begin, Size, MADV_DONTNEED) == 0)
    return;
  // The kernel refuses if the program has locked all of its memory.
  systemCall(SYS_munlock, Begin, Size);
  systemCall(SYS_madvise, Begin, Size, MADV_DONTNEED);
}

void excludeFromCopies(void *Begin, size_t Size) {
  systemCall(SYS_madvise, Begin, Size, MADV_WIPEONFORK);
  systemCall(SYS_madvise, Begin, Size, MADV_DONTDUMP);
}

// mincore would be simpler, but it takes a swapped page for an untouched one.
void forEachTouchedRun(uintptr_t Begin, uintptr_t End,
                       void (*Visit)(uintptr_t, uintptr_t, void *),
                       void *Data) {
  constexpr uint64_t PresentOrSwapped = uint64_t{3} << 62;
  constexpr size_t BatchSize = 256;

  const File PageMap = File::openToRead("/proc/thread-self/pagemap");
  while (Begin < End) {
    uint64_t Entries[BatchSize];
    const size_t Count = std::min(BatchSize, (End - Begin) / PageSize);
    const size_t Bytes = Count * sizeof(uint64_t);
    if (PageMap.readAt(Begin / PageSize * sizeof(uint64_t), Entries, Bytes) !=
        Bytes) {
      Visit(Begin, End, Data);
      return;
    }
    for (size_t I = 0; I < Count; ++I, Begin += PageSize)
      if ((Entries[I] & PresentOrSwapped) != 0)
        Visit(Begin, Begin + PageSize, Data);
  }
}

bool isReadable(uintptr_t Address) {
  // The kernel copies the mask in before it rejects the operation.
  constexpr int NoSuchOperation = -1;
  return Address >= PageSize && systemCall(SYS_rt_sigprocmask, NoSuchOperation,
                                           Address, nullptr, 8) == -EINVAL;
}

void fenceAllThreads() {
  systemCall(SYS_membarrier, MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED, 0, 0);
  if (systemCall(SYS_membarrier, MEMBARRIER_CMD_PRIVATE_EXPEDITED, 0, 0) == 0)
    return;
  // A sandbox may forbid the call. No store stays in a CPU's buffer this long.
  sleepMicroseconds(1000);
}

} // namespace heapprof::platform
