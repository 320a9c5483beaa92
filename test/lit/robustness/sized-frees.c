// An allocator that is told a block's size must be told the true one, however it
// got into the process.
// RUN: %scratch && export HEAPPROF_OPTIONS=quiet:output=out/
// RUN: clang -shared -fPIC -DC23 %s -ljemalloc -o libc23.so
// RUN: heap-clang -O1 -fheap-profile %s -o app && clang -O1 -g %s -o plain
// RUN: for each in libjemalloc.so.2=sdallocx ./libc23.so:libjemalloc.so.2=free_sized \
// RUN:     ./libc23.so:libjemalloc.so.2=free_aligned_sized libmimalloc.so=mi_free_size \
// RUN:     libtcmalloc_minimal.so.4=tc_free_sized libtcmalloc_minimal.so.4=tc_delete_sized \
// RUN:     libjemalloc.so.2=_ZdlPvm; do \
// RUN:   for command in ./app "profdata-heap record ./plain"; do rm -rf out; \
// RUN:     LD_PRELOAD=$(echo $each | cut -d= -f1) $command $(echo $each | cut -d= -f2) && \
// RUN:     %check-profile %s out || exit 1; done; done
//
// RUN: for flags in -ljemalloc "-Wl,-z,now -ljemalloc" "-static -ljemalloc -lm"; do rm -rf out; \
// RUN:   heap-clang -O1 -fheap-profile -DLINKED %s $flags -o linked && ./linked && \
// RUN:   %check-profile %s out || exit 1; done
//
// A program that asks is not told of a function that its allocator lacks.
// RUN: not ./app sdallocx && not profdata-heap record ./plain sdallocx

#define _GNU_SOURCE
#include "../Inputs/support.h"
#include <dlfcn.h>
#include <string.h>

#ifdef C23
#include <jemalloc/jemalloc.h>
void free_sized(void *Block, size_t Size) { sdallocx(Block, Size, 0); }
void free_aligned_sized(void *Block, size_t, size_t Size) { sdallocx(Block, Size, 0); }
#else
typedef void SizedFree(void *, size_t, size_t);
SizedFree sdallocx;
enum { Count = 5000 };

int main(int Argc, char **Argv) {
#ifdef LINKED
  SizedFree *Free = sdallocx;
#else
  SizedFree *Free = dlsym(RTLD_DEFAULT, Argv[1]);
  if (!Free)
    return 1;
#endif
  const int IsAligned = Argc > 1 && strstr(Argv[1], "aligned");
  static unsigned *Blocks[Count];
  for (int Round = 0; Round < 20; ++Round) {
#pragma nounroll
    for (unsigned I = 0; I < Count; ++I)
      if (!Blocks[I])
        *(Blocks[I] = malloc(4 + I % 30)) = I; // EXPECT: allocations > 80000, leaked_objects == 625
    for (unsigned I = 0; I < Count; ++I) {
      REQUIRE(*(volatile unsigned *)Blocks[I] == I);
      if ((I + Round) % 8 == 0)
        continue;
      IsAligned ? Free(Blocks[I], 4, 4 + I % 30) : Free(Blocks[I], 4 + I % 30, 0);
      Blocks[I] = NULL;
    }
  }
}
#endif
