// The figures of memory would be those of the emulator.
// UNSUPPORTED: emulated
// The account adds up to what the kernel says, and leaves out the profiler's own.
// RUN: %scratch && heap-clang -O1 -fheap-profile %s -o app && ./app
// RUN: %check-profile %s *.heapraw && mv *.heapraw app.heapraw
// RUN: heap-clang -O1 -fheap-profile=detail %s -o detail && ./detail
// RUN: %check-profile %s heapprof.*.heapraw
// RUN: clang -O1 -g %s -o plain && profdata-heap record -o plain.heapraw ./plain
// RUN: %check-profile %s plain.heapraw
// RUN: profdata-heap show --format=json app.heapraw >app.json
// RUN: profdata-heap merge -o app.heapdata app.heapraw
// RUN: profdata-heap show --format=json app.heapdata | diff - app.json
//
// RUN: profdata-heap show app.heapdata | FileCheck %s
// CHECK:      at peak at exit
// CHECK-NEXT: MiB resident
// CHECK-NEXT: 16 MiB live heap
// CHECK-NEXT: the allocator's rounding and free memory
// CHECK-NEXT: code, static data and files
// CHECK-NEXT: stacks
// CHECK:      heapprof's own, on top of that
//
// RUN: heaptrack -o tracked ./plain >/dev/null && %check-profile --prefix=HEAPTRACK %s tracked.*
// RUN: profdata-heap export --format=massif tracked.* -o massif.out && ms_print massif.out | grep '(peak)'
// HEAPTRACK-TOTALS: peak_resident_bytes > 16 << 20, processes[0].profiler_bytes is None
// HEAPTRACK-TOTALS: processes[0].resident_timeline != [], processes[0].resident_at_peak is None
//
// RUN: %check-profile --prefix=OLD %s %S/../tool/Inputs/version-1/raw
// RUN: %check-profile --prefix=OLD %s %S/../tool/Inputs/version-1/merged
// OLD-TOTALS: {peak_resident_bytes, lost_bytes, pinned_bytes, mapped_bytes} == {None}
// OLD-TOTALS: {(p.resident_bytes, p.profiler_bytes, p.threads, p.moments) for p in processes} == {(None,) * 4}
// OLD-TOTALS: {(c.lost_bytes, c.pinned_bytes, c.mapped_bytes, c.history) for c in contexts} == {(None,) * 4}

#include "Inputs/memory.h"
#include <pthread.h>
#include <unistd.h>

static char Static[12 * MiB];

static void *useStack(void *Unused) {
  char Frame[4 * MiB];
  fill(Frame, sizeof Frame);
  return NULL;
}

int main(void) {
  fill(Static, sizeof Static);
  keep(malloc(512 * MiB)); // Never touched, and so not resident.
  fill(malloc(16 * MiB), 16 * MiB);
  pthread_t Thread;
  pthread_create(&Thread, NULL, useStack, NULL);
  pthread_join(Thread, NULL);
  // The peak is over at once.
  free(fill(malloc(96 * MiB), 96 * MiB));
  usleep(30000);

  // TOTALS: 124 <= peak_resident_bytes >> 20 < 134, 28 <= processes[0].resident_bytes >> 20 < 35
  // TOTALS: processes[0].resident_at_peak.heap_bytes >> 20 == 112
  // TOTALS: processes[0].resident_at_dump.heap_bytes >> 20 == 16
  // TOTALS: processes[0].resident_at_dump.allocator_bytes < 1 << 20
  // TOTALS: 12 <= processes[0].resident_at_dump.file_bytes >> 20 < 17
  // TOTALS: processes[0].profiler_bytes > 0, kinds == []
  // TOTALS: max(l.bytes for l in processes[0].resident_timeline) >> 20 >= 124
  // glibc has given back the stack of the thread that ended.
  // TOTALS: 0 < processes[0].resident_at_dump.stack_bytes < 1 << 20
  char Frame[MiB / 2];
  fill(Frame, sizeof Frame);
  // TOTALS: processes[0].resident_at_dump.stack_bytes >= 1 << 19
}
