// RUN: %scratch && clang -shared -fPIC -DLIBRARY %s -o library.so
// Under qemu-user, glibc's heap is laid out otherwise, and a stale pointer of its
// own leads to a lost block once there has been a thread.
// RUN: for flags in -O0 -O2 "-O2 -no-pie" "-O2 -fheap-profile=detail" "-O2 -ljemalloc" \
// RUN:     "-O2 -static -DSTATIC" %if !emulated %{ "-O2 -DTHREADED" %}; do rm -f *.heapraw; \
// RUN:   heap-clang -fheap-profile %s $flags -o app && ./app && \
// RUN:   %check-profile %s *.heapraw || exit 1; done
// RUN: clang -O2 -g %s -o plain && profdata-heap record -o plain.heapraw ./plain
// RUN: %check-profile %s plain.heapraw
//
// RUN: heap-clang -O2 -fheap-profile %s -o app && env HEAPPROF_OPTIONS=output=app.heapraw ./app
// RUN: profdata-heap show --sort=lost --findings=9 app.heapraw | FileCheck %s
// CHECK:      lost 6.63 KiB in 17 objects; the other 1.
// CHECK:      1. 16 B is never freed, and is lost
// CHECK:      Through this memory,
// CHECK:      other places is lost too.
// CHECK:      2. 400 B is never freed, and is lost
// CHECK:      6. 5.86 KiB is never freed, and is lost
// CHECK:      Only other lost objects point to this memory.
// CHECK-NOT:  never freed, and
// RUN: profdata-heap check app.heapraw --max=lost=6792 --max=live=2MiB
// RUN: not profdata-heap check app.heapraw --max=lost=6791
// RUN: echo leak:loseBlocks >all.supp
// RUN: profdata-heap check app.heapraw --max=lost=0 --suppressions=all.supp
//
// What cannot be scanned is not measured, and falls back on what was live.
// RUN: for options in leak_scan=0 sample_bytes=1; do \
// RUN:   env HEAPPROF_OPTIONS=output=$options.heapraw:$options ./app && \
// RUN:   %check-profile --prefix=OFF %s $options.heapraw || exit 1; done
// OFF-TOTALS: lost_bytes is None, reachable_bytes is None, leaked_bytes > 1 << 20
// OFF-TOTALS: all(c.lost_bytes is None for c in contexts), findings[0].title == "1 MiB is never freed"
// RUN: not profdata-heap check leak_scan=0.heapraw --max=lost=0 2>&1 | grep 'not measured'

#ifdef LIBRARY
__thread void *InLibrary[100];
void holdInLibrary(void *Block) { InLibrary[99] = Block; }
#else
#define _GNU_SOURCE
#include "Inputs/memory.h"
#include <dlfcn.h>
#include <malloc.h>
#include <pthread.h>
#include <sys/mman.h>

static void *volatile Global[8];
static __thread void *volatile Local;

static NOINLINE void holdBlocks(char **Arguments) {
  void **Table = Global[0] = calloc(1, MiB); // EXPECT: lost_bytes == 0, reachable_bytes == 1 << 20
  Table[100000] = calloc(1, 11);             // EXPECT: reachable_bytes == 11
  Global[1] = (char *)calloc(1, 40) + 39;    // EXPECT: reachable_bytes == 40
  Global[2] = (char *)calloc(1, 70000) + 69999; // EXPECT: reachable_bytes == 70000
  Global[3] = malloc(OPAQUE(0));             // EXPECT: leaked_objects == 1, lost_objects == 0
  Local = calloc(1, 12);                     // EXPECT: reachable_bytes == 12
  Arguments[0] = calloc(1, 13);              // EXPECT: reachable_bytes == 13

  pthread_key_t Key;
  pthread_key_create(&Key, NULL);
  pthread_setspecific(Key, calloc(1, 14)); // EXPECT: reachable_bytes == 14

  // Most of the mapping is a reservation that cannot be read.
  void **Mapped = mmap(0, 1L << 36, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  REQUIRE(mprotect(Mapped + 512, 4096, PROT_READ | PROT_WRITE) == 0);
  Mapped[512] = calloc(1, 15); // EXPECT: reachable_bytes == 15

  void **Guarded = Global[4] = memset(aligned_alloc(4096, 8192), 0, 8192);
  Guarded[512] = calloc(1, 17); // EXPECT: reachable_bytes == 17
  REQUIRE(mprotect(Guarded, 4096, PROT_NONE) == 0);

  void **Roomy = Global[5] = calloc(1, 1);
  Roomy[malloc_usable_size(Roomy) / 8 - 1] = calloc(1, 18); // EXPECT: reachable_bytes == 18
#ifndef STATIC
  void (*Hold)(void *) = dlsym(dlopen("./library.so", RTLD_NOW), "holdInLibrary");
  Hold(calloc(1, 19)); // EXPECT-ALL: all(c.lost_bytes == 0 for c in contexts)
#endif
}

static NOINLINE void loseBlocks(void) {
  // EXPECT: lost_bytes == 16, indirectly_lost_bytes == 0, lost_through_bytes == 6000
  void **Owner = keep(calloc(1, 16));
  for (int I = 0; I < OPAQUE(2); ++I)
    Owner[I] = calloc(1, 3000); // EXPECT: lost_bytes == 6000, indirectly_lost_bytes == 6000

  // The head of the list has the highest address.
  void *Head = NULL;
  for (int I = 0; I < OPAQUE(10); ++I) {
    // EXPECT: lost_objects == 10, indirectly_lost_bytes == 360, lost_through_bytes == 360
    void **Node = keep(calloc(1, 40));
    *Node = Head;
    Head = Node;
  }

  void **Ring[2];
  for (int I = 0; I < OPAQUE(2); ++I)
    Ring[I] = keep(calloc(1, 64)); // EXPECT: lost_bytes == 128, indirectly_lost_bytes == 64
  *Ring[0] = Ring[1];
  *Ring[1] = Ring[0];
  keep(Ring);

  Global[6] = (char *)calloc(1, 148) + 148; // EXPECT: lost_bytes == 148
  // glibc's pointer to the top of its heap lies within the last bytes of this.
  keep(calloc(1, 100)); // EXPECT: lost_bytes == 100, reachable_bytes == 0
}

static void *nothing(void *Unused) { return NULL; }

int main(int Count, char **Arguments) {
#ifdef THREADED
  pthread_t Thread;
  pthread_create(&Thread, NULL, nothing, NULL);
  pthread_join(Thread, NULL);
#endif
  holdBlocks(Arguments);
  loseBlocks();
  // TOTALS: lost_bytes == 6792, lost_bytes + reachable_bytes == leaked_bytes
}
#endif
