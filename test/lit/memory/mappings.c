// Under qemu-user, the break has no room to grow.
// UNSUPPORTED: emulated
// RUN: %scratch
// RUN: for flags in "" -ljemalloc -lmimalloc -ltcmalloc_minimal -static -fheap-profile=detail; do \
// RUN:   heap-clang -O1 -fheap-profile %s $flags -o app && rm -f *.heapraw && ./app && \
// RUN:   %check-profile %s *.heapraw || exit 1; done
// RUN: clang -O1 -g %s -o plain && profdata-heap record -o plain.heapraw ./plain
// RUN: %check-profile %s plain.heapraw
// RUN: env LD_PRELOAD=libjemalloc.so.2 profdata-heap record --sample-bytes=100000 \
// RUN:   -o sampled.heapraw ./plain && %check-profile --prefix=SAMPLED %s sampled.heapraw
//
// RUN: profdata-heap show --sort=mapped plain.heapraw | FileCheck %s
// CHECK: caveat the heap explains only 8{{.*}} MiB of {{.*}} MiB resident
// CHECK: the program's own mappings
// CHECK: mapped 64.{{.*}} MiB besides the heap, 99.{{.*}}% of it by main mappings.c:
// CHECK: #1 64 MiB (99.{{.*}}%): mapped by the program, 48 MiB resident
// RUN: profdata-heap check plain.heapraw --max=peak=9MiB --max=resident=70MiB
// RUN: not profdata-heap check plain.heapraw --max=resident=50MiB | grep '^FAIL  resident'
// RUN: not profdata-heap check plain.heapraw --max=mapped=1MiB | grep 'at  main'
// RUN: profdata-heap export --format=folded --cost=mapped plain.heapraw | grep 'main 67207168$'

#define _GNU_SOURCE
#include "Inputs/memory.h"
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#define PAGE 4096
#define ANONYMOUS PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0

int main(int Count, char **Arguments) {
  // The kernel may join these two into one area.
  // EXPECT: mapped_bytes == 64 << 20, mapped_resident_bytes == 48 << 20, allocations == 0
  fill(mmap(0, 64 * MiB, ANONYMOUS), 48 * MiB);
  void *Block = fill(malloc(8 * MiB), 8 * MiB); // EXPECT: mapped_bytes == 0

  char *Holed = mmap(0, 10 * PAGE, ANONYMOUS); // EXPECT: mapped_bytes == 5 * 4096
  char *Old = mmap(0, PAGE, ANONYMOUS);        // EXPECT-ALL: contexts == []
  char *New = mremap(Old, PAGE, 7 * PAGE, MREMAP_MAYMOVE); // EXPECT: mapped_bytes == 7 * 4096
  REQUIRE(mremap(New, 7 * PAGE, 1L << 50, 0) == MAP_FAILED);
  mmap(0, 100, PROT_READ, MAP_SHARED | MAP_ANONYMOUS, -1, 0); // EXPECT: mapped_bytes == 4096
  long Raw = syscall(SYS_mmap, 0, 4 * PAGE, ANONYMOUS); // EXPECT: mapped_bytes == 3 * 4096
  sbrk(9 * PAGE); // EXPECT: mapped_bytes == 6 * 4096
  sbrk(-3 * PAGE);
  mmap(0, PAGE, PROT_READ, MAP_PRIVATE, open(Arguments[0], O_RDONLY), 0); // EXPECT-ALL: contexts == []
  // EXPECT: mapped_bytes == 2 * 4096
  mmap(Holed + 7 * PAGE, 2 * PAGE, PROT_NONE, MAP_FIXED | MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  mmap(Holed, PAGE, PROT_READ, MAP_FIXED | MAP_PRIVATE, open(Arguments[0], O_RDONLY), 0);

  REQUIRE(munmap(Holed + 2 * PAGE, PAGE + 1) == 0);
  REQUIRE(munmap(Holed + 5 * PAGE + 1, PAGE) != 0);
  REQUIRE(syscall(SYS_munmap, Raw, PAGE) == 0);
  // TOTALS: mapped_bytes == (64 << 20) + 24 * 4096, kinds == ["untracked_memory"]
  // TOTALS: 8 << 20 <= peak_bytes < 9 << 20
  // TOTALS: 48 << 20 <= processes[0].resident_at_dump.mapped_bytes < 49 << 20
  // SAMPLED-TOTALS: mapped_bytes == (64 << 20) + 24 * 4096
}
