// qemu-user has a layout of its own.
// UNSUPPORTED: emulated
// An unlimited stack size moves the kernel's mappings below the executable.
// RUN: %scratch && ulimit -s unlimited
// RUN: for flags in "" -no-pie -static -fheap-profile=detail "-fheap-profile=detail -no-pie"; do \
// RUN:   heap-clang -O2 -fheap-profile $flags %s -o app && rm -f *.heapraw && \
// RUN:   ./app && %check-profile %s *.heapraw || exit 1; done
//
// A message needs nothing that the loader has yet to relocate.
// RUN: (ulimit -v $((20 << 30)); not ./app 2>&1) | FileCheck %s
// CHECK: heapprof: error: cannot reserve 32 TiB of address space for detail mode

#include "../Inputs/support.h"
#include <pthread.h>
#include <unistd.h>

enum { NumThreads = 8 };
static pthread_barrier_t All;

static void *work(void *Unused) {
  pthread_barrier_wait(&All);
  free(touch(malloc(8), 3)); // EXPECT: allocations == 8, accesses.total == 24
  return Unused;
}

int main(void) {
  pthread_t Threads[NumThreads];
  pthread_barrier_init(&All, NULL, NumThreads);
  for (int I = 0; I < NumThreads; ++I)
    REQUIRE(pthread_create(&Threads[I], NULL, work, NULL) == 0);
  for (int I = 0; I < NumThreads; ++I)
    pthread_join(Threads[I], NULL);
  REQUIRE(sbrk(1L << 30) != (void *)-1);
}
