//===- Arenas.cpp - Address ranges that belong to one class ---------------===//

#include "allocator/mimalloc/Arenas.h"

#include "allocator/mimalloc/Segments.h"

#include <fcntl.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/syscall.h>

namespace heapprof::alloc::mi {

namespace {
struct Arena {
  enum class Stage : uint8_t { Untried, Reserving, Ready, Refused };
  std::atomic<Stage> Progress = Stage::Untried;
  /// Valid once the arena is ready.
  uintptr_t Start = 0;
  mi_arena_id_t Id = 0;
};
} // namespace

static constinit Arena Arenas[NumClasses][ArenasPerClass];
static constinit std::atomic<bool> HasArenas = false;

static constexpr size_t arenaSize(unsigned Index) {
  return 128 * MiB << 3 * Index;
}

static bool overcommitIsStrict() {
  // libc's wrappers are cancellation points, which malloc must not be.
  const long File = syscall(SYS_openat, AT_FDCWD,
                            "/proc/sys/vm/overcommit_memory", O_CLOEXEC);
  if (File < 0)
    return false;
  char Policy = 0;
  syscall(SYS_read, File, &Policy, 1);
  syscall(SYS_close, File);
  return Policy == '2';
}

/// Whether \p Size bytes that may stay unused take nothing from the program.
static bool canSpare(size_t Size) {
  constexpr unsigned ShareOfLimit = 64;
  for (const auto Resource : {RLIMIT_AS, RLIMIT_DATA})
    if (rlimit Limit; getrlimit(Resource, &Limit) == 0 &&
                      Size > Limit.rlim_cur / ShareOfLimit)
      return false;
  return !overcommitIsStrict();
}

/// The range is writable from the start, because mimalloc does not notice when
/// it fails to make a segment of an arena so.
static void *mapSegments(size_t Size) {
  void *Mapping = mmap(nullptr, Size + SegmentSize, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (Mapping == MAP_FAILED)
    return nullptr;
  const uintptr_t Start = alignUp(addressOf(Mapping), SegmentSize);
  const size_t Lead = Start - addressOf(Mapping);
  if (Lead != 0)
    munmap(Mapping, Lead);
  munmap(pointerTo(Start + Size), SegmentSize - Lead);
  return pointerTo(Start);
}

static bool reserve(Arena &New, size_t Size) {
  void *Start = canSpare(Size) ? mapSegments(Size) : nullptr;
  if (!Start)
    return false;
  if (!mi_manage_os_memory_ex(Start, Size, /*is_committed=*/false,
                              /*is_large=*/false, /*is_zero=*/true,
                              /*numa_node=*/-1, /*exclusive=*/true, &New.Id)) {
    munmap(Start, Size);
    return false;
  }
  // Huge pages must be earned, even where the system gives them to everyone.
  madvise(Start, Size, MADV_NOHUGEPAGE);
  New.Start = addressOf(Start);
  // Ordinary segments may have been here before.
  for (size_t Offset = 0; Offset != Size; Offset += SegmentSize)
    setTag(pointerTo(New.Start + Offset), UnknownTag);
  HasArenas = true;
  return true;
}

std::optional<mi_arena_id_t> arenaFor(unsigned Class, unsigned Index) {
  using enum Arena::Stage;
  Arena &Wanted = Arenas[Class][Index];
  if (auto Seen = Untried;
      Wanted.Progress.compare_exchange_strong(Seen, Reserving))
    Wanted.Progress = reserve(Wanted, arenaSize(Index)) ? Ready : Refused;

  // The wait is bounded: after a fork, the reserving thread may not exist.
  constexpr unsigned MaxYields = 10000;
  for (unsigned I = 0; I != MaxYields && Wanted.Progress == Reserving; ++I)
    sched_yield();
  return Wanted.Progress == Ready ? std::optional(Wanted.Id) : std::nullopt;
}

unsigned classOfArenaAt(const void *Address) {
  for (unsigned Class = 1; Class != NumClasses; ++Class)
    for (unsigned Index = 0; Index != ArenasPerClass; ++Index)
      if (const Arena &Each = Arenas[Class][Index];
          Each.Progress == Arena::Stage::Ready &&
          addressOf(Address) - Each.Start < arenaSize(Index))
        return Class;
  return 0;
}

bool hasArenas() { return HasArenas; }

} // namespace heapprof::alloc::mi
