// RUN: %scratch && heap-clang -O1 -fheap-profile %s -o app
// RUN: heap-clang -O1 -fheap-profile -fheap-profile-update=atomic %s -o atomic
// RUN: heap-clang -O1 -fheap-profile=detail %s -o detail
// RUN: env HEAPPROF_OPTIONS=output=few.heapraw ./app 5
// RUN: env HEAPPROF_OPTIONS=output=atomic.heapraw ./atomic 20
// RUN: %check-profile %s few.heapraw atomic.heapraw --prefix=EXACT
// EXACT-TOTALS: kinds == []
// RUN: env HEAPPROF_OPTIONS=output=detail.heapraw ./detail 20
// RUN: %check-profile %s detail.heapraw --prefix=DETAIL
// DETAIL-TOTALS: kinds == ["shared_counters"]
//
// RUN: env HEAPPROF_OPTIONS=output=many.heapraw ./app 20
// RUN: env HEAPPROF_OPTIONS=output=full.heapraw:max_contexts=1 ./app 20
// RUN: env HEAPPROF_OPTIONS=output=sampled.heapraw:sample_bytes=10 ./app 1
// RUN: profdata-heap merge -o some.heapdata few.heapraw many.heapraw
// RUN: profdata-heap merge -o all.heapdata some.heapdata full.heapraw sampled.heapraw
// RUN: %check-profile %s all.heapdata
// TOTALS: kinds == ["contexts_overflowed", "sampled", "shared_counters"]
//
// RUN: profdata-heap show --focus=work all.heapdata | FileCheck --check-prefix=TEXT %s
// TEXT:      caveat {{.*}} shared counters
// TEXT:      caveat {{.*}} more stacks than max_contexts
// TEXT:      allocated
// RUN: profdata-heap diff few.heapraw many.heapraw | FileCheck --check-prefix=DIFF %s
// DIFF:      caveat new: some threads shared counters
// RUN: profdata-heap check --max=peak=1GB many.heapraw | FileCheck %s
// RUN: profdata-heap check --max=peak=1GB --format=json many.heapraw | FileCheck %s
// RUN: profdata-heap diff --format=json many.heapraw few.heapraw | FileCheck %s
// RUN: profdata-heap show --format=html many.heapraw | FileCheck %s
// RUN: profdata-heap show --format=csv many.heapraw 2>&1 > /dev/null | FileCheck %s
// RUN: profdata-heap export --format=folded many.heapraw 2>&1 > /dev/null | FileCheck %s
// CHECK: some threads shared counters

#include "../Inputs/support.h"
#include <pthread.h>

static pthread_barrier_t All;

static void *work(void *Shared) {
  pthread_barrier_wait(&All);
  for (int I = 0; I < 1000; ++I)
    *(volatile char *)keep(Shared) = 1;
  free(keep(malloc(100)));
  return NULL;
}

int main(int Argc, char **Argv) {
  const int Count = atoi(Argv[1]);
  pthread_t Threads[Count];
  void *Shared = malloc(1);
  pthread_barrier_init(&All, NULL, Count);
  for (int I = 0; I < Count; ++I)
    pthread_create(&Threads[I], NULL, work, Shared);
  for (int I = 0; I < Count; ++I)
    pthread_join(Threads[I], NULL);
}
