// RUN: %scratch && heap-clang -O1 -fheap-profile %s -o app
// RUN: env HEAPPROF_OPTIONS=output=dump.%%n.heapraw ./app
// RUN: %check-profile %s dump.2.heapraw
//
// RUN: profdata-heap show --timeline --top=0 dump.2.heapraw | FileCheck %s
// CHECK:     MiB is live, and keeps growing
// CHECK:     Live bytes over time
// CHECK:     |{{.*}}AAAAAAAA
// CHECK-DAG: {{[A-C]}} growLog growth.c:{{[0-9]+}}, up to 7.81 MiB
// CHECK-DAG: {{[A-C]}} fillCache growth.c:{{[0-9]+}}, up to 6 MiB
// CHECK:     Resident bytes over time
//
// RUN: profdata-heap show --from=-400ms dump.2.heapraw | FileCheck %s --check-prefix=LATE
// LATE:      Top 1 of {{[0-9]}} contexts by growth in live bytes
// LATE:      at growLog
// RUN: profdata-heap show --at=100ms --top=1 dump.2.heapraw | FileCheck %s --check-prefix=EARLY
// EARLY:     by bytes live at that time
// EARLY:     #1 16 MiB
// EARLY-NEXT: at main
// RUN: not profdata-heap show --at=1h dump.2.heapraw 2>&1 | grep 'the run lasted only'
// RUN: not profdata-heap show --from=5 dump.2.heapraw 2>&1 | grep 'with a unit'
// RUN: not profdata-heap show --at=0 %S/../tool/Inputs/version-1/merged 2>&1 | grep 'over time'
//
// What grew comes before what shrank by more.
// RUN: profdata-heap diff --full-stacks dump.1.heapraw dump.2.heapraw | FileCheck %s --check-prefix=DIFF
// DIFF:      changes by bytes live
// DIFF:      #1 +6.25 MiB
// DIFF-NEXT: growLog {{.*}}/memory/growth.c:
// DIFF:      -16 MiB
// RUN: profdata-heap diff --group-by=function dump.1.heapraw dump.2.heapraw | FileCheck %s --check-prefix=GROUPS
// GROUPS:      #1 +6.25 MiB
// GROUPS-NEXT: function growLog growth.c
// RUN: profdata-heap diff --group-by=function --format=json -o diff.json dump.[12].heapraw
// RUN: %python -m jsonschema -i diff.json %root/tools/profdata-heap/compare/comparison.schema.json
// RUN: grep -A9 '"groups"' diff.json | grep '"function": "growLog"'
// RUN: profdata-heap show --from=0 --group-by=site --format=json -o show.json dump.2.heapraw
// RUN: %python -m jsonschema -i show.json %root/tools/profdata-heap/data/report.schema.json
//
// RUN: profdata-heap export --format=massif -o massif.out dump.2.heapraw
// RUN: ms_print massif.out | FileCheck %s --check-prefix=MASSIF
// MASSIF: Detailed snapshots: [{{.*}}(peak)
// MASSIF: (16,777,216B) 0x0: main (growth.c:
// MASSIF: (8,192,000B) 0x0: growLog (growth.c:
// RUN: not profdata-heap export --format=massif %S/../tool/Inputs/version-1/merged 2>&1 \
// RUN:   | grep 'needs a profile with a timeline'

#include "Inputs/memory.h"
#include <heapprof/heapprof.h>
#include <time.h>

enum { Steps = 1000 };
static void *Log[Steps], *Cache[Steps], *Ring[100];

// EXPECT: 3 << 20 < steady_growth_bytes < 5 << 20, history[-1].bytes == 8192000
static NOINLINE void growLog(int Step) { Log[Step] = fill(malloc(8192), 8192); }
// EXPECT: steady_growth_bytes == 0
static NOINLINE void fillCache(int Step) { Cache[Step] = fill(malloc(16384), 16384); }
// EXPECT: steady_growth_bytes == 0
static NOINLINE void renew(int Step) { Ring[Step % 100] = realloc(Ring[Step % 100], 20000); }

int main(void) {
  void *Early = fill(malloc(16 * MiB), 16 * MiB);
  struct timespec Next;
  clock_gettime(CLOCK_MONOTONIC, &Next);
  for (int Step = 0; Step < Steps; ++Step) {
    Next.tv_nsec += 2000000;
    Next.tv_sec += Next.tv_nsec / 1000000000;
    Next.tv_nsec %= 1000000000;
    clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &Next, NULL);
    if (Step == Steps / 5)
      heapprof_dump(NULL);
    if (Step == Steps / 4)
      free(Early);
    if (Step < 384)
      fillCache(Step);
    growLog(Step);
    renew(Step);
  }
  heapprof_dump(NULL);
  // TOTALS: [f.site.function for f in findings if f.kind == "growing"] == ["growLog"]
  // TOTALS: not processes[0].exited, 50 < len(processes[0].moments) <= 130
}
