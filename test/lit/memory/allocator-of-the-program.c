// RUN: %scratch && heap-clang -O1 -fheap-profile -fno-builtin %s -o app
// RUN: ./app && %check-profile %s *.heapraw && rm *.heapraw
// RUN: ./app jump && %check-profile --prefix=JUMP %s *.heapraw

#include "Inputs/memory.h"
#include <setjmp.h>
#include <sys/mman.h>

static jmp_buf OutOfMemory;

// The program maps its own memory through the allocator's helper, and gives it
// the advice by which the runtime knows its own.
static NOINLINE void *map(size_t Size) {
  void *Pages = mmap(0, Size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  madvise(Pages, Size, MADV_RANDOM);
  return Pages;
}

void *je_malloc(size_t Size) {
  if (Size > MiB)
    longjmp(OutOfMemory, 1);
  return map(Size);
}

int main(int Count, char **Arguments) {
  void **Table = fill(map(8 * MiB), 8 * MiB); // EXPECT: mapped_resident_bytes == 8 << 20
  if (Count > 1 && setjmp(OutOfMemory) == 0)
    je_malloc(2 * MiB);
  // JUMP-EXPECT: allocations == 1
  *Table = je_malloc(100); // EXPECT: reachable_bytes == 100
  // TOTALS: kinds == [], processes[0].profiler_bytes < 4 << 20
  // JUMP-TOTALS: kinds == ["untracked_allocator"]
}
