// RUN: %scratch && heap-clang -O1 -fheap-profile %s -o app && ./app
// RUN: profdata-heap merge -o app.heapdata *.heapraw && %check-profile %s app.heapdata
// RUN: %if !emulated %{ profdata-heap show --timeline app.heapdata | FileCheck %s %}

// CHECK:      Live bytes over time
// CHECK:      4.77 MiB |{{ +#+$}}
// CHECK:      +----

// The spike lasts microseconds, and is there all the same.
// TOTALS: peak_bytes == 5000100, len(processes[0].timeline) <= 512
// TOTALS: [l.bytes for l in processes[0].timeline if l.bytes not in (200, 300)][-5:] == [100, 5000100, 100, 400, 7]
// TOTALS: all(l.time_ns < processes[0].duration_ns for l in processes[0].timeline)

#include <stdlib.h>
#include <unistd.h>

void *volatile Kept;

int main(void) {
  // EXPECT: growths == 0
  char *Base = Kept = malloc(100);
  usleep(100000);
  free(Kept = malloc(5000000));
  usleep(100000);
  for (volatile size_t Size = 100; Size <= 400; Size += 100)
    // EXPECT: allocations == 4, growths == 3, grown_from_bytes == 600
    Base = Kept = realloc(Base, Size);
  // EXPECT: growths == 0
  Kept = realloc(Base, 7);
  usleep(100000);
}
