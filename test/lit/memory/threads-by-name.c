// RUN: %scratch && heap-clang -O1 -fheap-profile %s -o app && ./app
// RUN: %check-profile %s *.heapraw && mv *.heapraw app.heapraw
// RUN: clang -O1 -g %s -o plain && profdata-heap record -o plain.heapraw ./plain
// RUN: %check-profile %s plain.heapraw
// RUN: profdata-heap show --group-by=thread --sort=live app.heapraw plain.heapraw | FileCheck %s
// CHECK:      thread names by bytes live
// CHECK:      live bytes allocations thread
// CHECK-NEXT: 469 KiB {{.*}}% 938 KiB 9,600 reader
// CHECK-NEXT: 234 KiB {{.*}}% 469 KiB 9,600 writer
// RUN: profdata-heap show --group-by=thread --format=json app.heapraw -o app.json
// RUN: %python -m jsonschema -i app.json %root/tools/profdata-heap/data/report.schema.json
// RUN: grep '"thread": "reader"' app.json
// RUN: profdata-heap show --group-by=thread --format=csv app.heapraw | grep ',4800,480000,.*,reader$'
// RUN: not profdata-heap show --group-by=thread --sort=peak app.heapraw 2>&1 | grep 'threads have no'
// RUN: not profdata-heap show --group-by=thread --focus='^work$' app.heapraw 2>&1 | grep 'no selection'
//
// RUN: ./app many && %check-profile --prefix=MANY %s heapprof.*.heapraw
// MANY-TOTALS: len(processes[0].threads) == 256, sum(t.allocations for t in processes[0].threads) == allocations
// MANY-TOTALS: [t.live_bytes for t in processes[0].threads if t.name == "(other names)"] == [746 * 700]

#define _GNU_SOURCE
#include "../Inputs/support.h"
#include <pthread.h>
#include <sys/prctl.h>

enum { NumThreads = 48, Count = 200 };
static pthread_barrier_t Named;
static void *Blocks[NumThreads][Count];

// All threads allocate from one stack.
static NOINLINE void work(void **Own, size_t Size) {
  for (int I = 0; I < Count; ++I)
    Own[I] = malloc(Size);
}

static void *run(void *Argument) {
  const long Index = (long)Argument;
  if (Index % 4 == 0)
    pthread_setname_np(pthread_self(), "reader");
  if (Index % 4 == 1)
    prctl(PR_SET_NAME, "writer");
  pthread_barrier_wait(&Named);
  work(Blocks[Index], Index % 2 ? 50 : 100);
  return NULL;
}

static void *inherit(void *Unused) { return keep(malloc(7)); }

static void *numbered(void *Number) {
  char Name[16];
  snprintf(Name, sizeof Name, "job-%ld", (long)Number);
  pthread_setname_np(pthread_self(), Name);
  return keep(malloc(700));
}

int main(int NumArguments, char **Arguments) {
  pthread_t Threads[NumThreads];
  if (NumArguments > 1) {
    for (long I = 0; I < 1000; ++I) {
      pthread_create(Threads, NULL, numbered, (void *)I);
      pthread_join(*Threads, NULL);
    }
    return 0;
  }
  pthread_barrier_init(&Named, NULL, NumThreads + 1);
  for (long I = 0; I < NumThreads; ++I) {
    REQUIRE(pthread_create(&Threads[I], NULL, run, (void *)I) == 0);
    if (I % 4 >= 2)
      pthread_setname_np(Threads[I], I % 2 ? "writer" : "reader");
  }
  pthread_barrier_wait(&Named);
  for (int I = 0; I < NumThreads; ++I)
    pthread_join(Threads[I], NULL);
  // Live bytes stay with the thread that allocated them.
  for (int I = 0; I < NumThreads; ++I)
    for (int J = 0; J < Count / 2; ++J)
      free(Blocks[I][J]);

  pthread_setname_np(pthread_self(), "parent");
  pthread_create(Threads, NULL, inherit, NULL);
  pthread_join(*Threads, NULL);
  // TOTALS: [(t.name, t.allocations, t.bytes, t.live_objects, t.live_bytes) for t in processes[0].threads if t.name.endswith("er")] == [("reader", 4800, 480000, 2400, 240000), ("writer", 4800, 240000, 2400, 120000)]
  // TOTALS: [t.live_bytes for t in processes[0].threads if t.name == "parent"] == [7]
  // TOTALS: processes[0].program in [t.name for t in processes[0].threads]
  // TOTALS: sum(t.live_bytes for t in processes[0].threads) == leaked_bytes
}
