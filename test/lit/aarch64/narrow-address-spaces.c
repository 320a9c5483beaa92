// REQUIRES: aarch64, emulated
// RUN: %scratch && heap-clang -O2 -fheap-profile %s -o exact
// RUN: heap-clang -O2 -fheap-profile=detail %s -o detail && clang -O2 -g %s -o plain
// RUN: for size in 512G 4096G; do export QEMU_RESERVED_VA=$size && rm -f *.heapraw && \
// RUN:   profdata-heap record -o recorded ./plain && %check-profile %s recorded --prefix=RECORD && \
// RUN:   %mark-start ./exact && %check-profile %s *.heapraw && \
// RUN:   profdata-heap merge -o app.heapdata *.heapraw && \
// RUN:   heap-clang -O2 -fheap-profile-use=app.heapdata -fheap-profile-allocator=system %s -o hinted && ./hinted placed && \
// RUN:   not ./detail 2>>refusals || exit 1; done
// RUN: FileCheck %s <refusals
// CHECK: error: detail mode needs 32 TiB of address space, and this kernel gives a process 512 GiB; use plain -fheap-profile
// CHECK: gives a process 4 TiB;

#include "../hints/Inputs/classes.h"
#include <pthread.h>

enum { NumThreads = 5 };
static pthread_barrier_t All;

static void *work(void *Unused) {
  pthread_barrier_wait(&All);
  // RECORD-EXPECT: allocations == 5
  free(touch(malloc(8), 100000)); // EXPECT: accesses.total == 500000
  pthread_barrier_wait(&All);
  return NULL;
}

int main(int Count, char **Arguments) {
  pthread_t Threads[NumThreads];
  pthread_barrier_init(&All, NULL, NumThreads);
  for (int I = 0; I < NumThreads; ++I)
    REQUIRE(pthread_create(&Threads[I], NULL, work, NULL) == 0);
  for (int I = 0; I < NumThreads; ++I)
    pthread_join(Threads[I], NULL);

  // The slabs are far from the allocator's own memory, and from the executable.
  char *Cold = NULL;
  TIMES(1000) Cold = COLD(malloc(256));
  if (Count > 1)
    REQUIRE(labs(Cold - (char *)keep(malloc(1 << 20))) >> 34 != 0 && labs(Cold - (char *)&All) >> 34 != 0);
  return Count > 1 ? 0 : linger();
}
