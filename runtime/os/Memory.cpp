//===- Memory.cpp - Pages from the kernel ---------------------------------===//

#include "runtime/os/Memory.h"

#include "runtime/os/Process.h"
#include "runtime/os/Syscall.h"

#include <algorithm>
#include <atomic>
#include <linux/futex.h>
#include <linux/membarrier.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/prctl.h>

namespace heapprof::rt::os {

/// Only a hint: if the place is taken, the kernel picks another.
static std::atomic<uintptr_t> NextMapping;

/// How much room is left for what grows. With 47 bits, it is 1 TiB.
static uintptr_t margin() { return addressSpaceSize() / 128; }

/// Returns the address, or a negated errno value.
static long mapAt(uintptr_t Address, size_t Size, int Flags = 0) {
  const long Result =
      systemCall(SYS_mmap, Address, Size, PROT_READ | PROT_WRITE,
                 MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | Flags, -1, 0);
  if (Result < 0)
    return Result;
  // Most of the runtime's tables are sparse.
  systemCall(SYS_madvise, Result, Size, MADV_NOHUGEPAGE);
  // This marks the pages as ours; see Area::IsOurs.
  systemCall(SYS_madvise, Result, Size, MADV_RANDOM);
  return Result;
}

void *mapPages(size_t Size) {
  const long Result = mapAt(
      NextMapping == 0 ? 0 : NextMapping.fetch_add(alignUp(Size, pageSize())),
      Size);
  return Result < 0 ? nullptr : reinterpret_cast<void *>(Result);
}

/// The kernel would put a huge mapping wherever it first fits. With an
/// unlimited stack size, that is just above the break. So this offers better
/// places to \p Take, from the top down, until it returns true.
template <typename Function>
static void forEachPlaceApart(size_t Size, Function Take) {
  const uintptr_t Margin = margin();
  const uintptr_t Step = Margin / 4;
  const long Probe = mapAt(0, pageSize());
  if (Probe < 0)
    return;
  unmapPages(reinterpret_cast<void *>(Probe), pageSize());
  // The third is where a position-independent executable has its break, as does
  // an emulator that runs this one.
  const uintptr_t Growing[] = {static_cast<uintptr_t>(Probe),
                               static_cast<uintptr_t>(systemCall(SYS_brk, 0)),
                               addressSpaceSize() / 3 * 2};

  // The main stack is at the top, and some runtimes want the lowest addresses.
  for (uintptr_t End = addressSpaceSize() - Margin; End >= Size + Margin;
       End -= Step) {
    const uintptr_t Begin = alignDown(End - Size, Step);
    if (std::ranges::any_of(Growing, [&](uintptr_t Address) {
          return AddressRange{Begin - Margin, Begin + Size + Margin}.contains(
              Address);
        }))
      continue;
    if (Take(Begin))
      return;
  }
}

void *mapApart(size_t Size) {
  long Result = -ENOMEM;
  forEachPlaceApart(Size, [&](uintptr_t Begin) {
    Result = mapAt(Begin, Size, MAP_FIXED_NOREPLACE);
    return Result != -EEXIST;
  });
  return Result < 0 ? nullptr : reinterpret_cast<void *>(Result);
}

size_t planApart(size_t Size, std::span<char *> Places) {
  size_t Count = 0;
  forEachPlaceApart(Size, [&](uintptr_t Begin) {
    if (Count == 0 ||
        reinterpret_cast<char *>(Begin + Size) <= Places[Count - 1])
      Places[Count++] = reinterpret_cast<char *>(Begin);
    return Count == Places.size();
  });
  return Count;
}

int mapExactly(void *Place, size_t Size) {
  const long Result =
      mapAt(reinterpret_cast<uintptr_t>(Place), Size, MAP_FIXED_NOREPLACE);
  return Result < 0 ? static_cast<int>(-Result) : 0;
}

void keepMappingsApart() {
  const size_t Room = margin() / 2;
  if (void *Place = mapApart(Room)) {
    unmapPages(Place, Room);
    NextMapping = reinterpret_cast<uintptr_t>(Place);
  }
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

bool isReadable(uintptr_t Address) {
  // The kernel reads the word to compare it, and then wakes and moves nobody.
  // Allocators use futex themselves, so a sandbox lets malloc call it.
  const long Result = systemCall(SYS_futex, Address, FUTEX_CMP_REQUEUE_PRIVATE,
                                 0, 0, Address, 0);
  return Result == 0 || Result == -EAGAIN;
}

UncheckedTags::UncheckedTags() {
  if (!arch::mayCheckTags(getauxval(AT_HWCAP2)))
    return;
  Saved = std::max(systemCall(SYS_prctl, PR_GET_TAGGED_ADDR_CTRL), 0L);
  if (Saved != 0)
    systemCall(SYS_prctl, PR_SET_TAGGED_ADDR_CTRL, Saved & ~PR_MTE_TCF_MASK);
}

UncheckedTags::~UncheckedTags() {
  if (Saved != 0)
    systemCall(SYS_prctl, PR_SET_TAGGED_ADDR_CTRL, Saved);
}

void fenceAllThreads() {
  systemCall(SYS_membarrier, MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED, 0, 0);
  if (systemCall(SYS_membarrier, MEMBARRIER_CMD_PRIVATE_EXPEDITED, 0, 0) == 0)
    return;
  // A sandbox may forbid the call. No store stays in a CPU's buffer this long.
  sleepMicroseconds(1000);
}

} // namespace heapprof::rt::os
