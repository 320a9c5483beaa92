// RUN: %scratch && heap-clang -O2 -fheap-profile=sampled %s -o app
// RUN: env HEAPPROF_OPTIONS=output=raw ./app
// RUN: %check-profile %s raw
// RUN: profdata-heap merge -o merged raw && %check-profile %s merged
// RUN: profdata-heap show --sort=bytes --top=9 merged | FileCheck %s

// CHECK:      The figures are estimates, scaled up from samples.
// CHECK-NEXT: Each +/- is a margin of error, at 95% confidence.
// CHECK:      allocated {{.*}} MiB +/-{{[0-9]+}}% in {{.*}} objects +/-{{[0-9]+}}%
// CHECK:      accesses {{[0-9,]+}} +/-{{[0-9]+}}%
// CHECK-DAG:  unknown no access was sampled
// CHECK-DAG:  unknown too few of its objects were sampled

// RUN: profdata-heap show --format=csv merged >all.csv
// RUN: profdata-heap show --format=json merged >all.json
// RUN: %python %S/../reports/Inputs/csv_agrees.py all.csv all.json
// RUN: profdata-heap show --format=csv --group-by=function merged | FileCheck %s --check-prefix=CSV
// CSV: ,mapped_bytes,allocations_margin,bytes_margin,accesses_margin,
// CSV: {{^main,.*,[1-9][0-9]*,[0-9]+,[0-9]+,[0-9]+$}}

// The planner gives such a context no hint of heat.
// RUN: heap-clang -O2 -fheap-profile-use=merged -fheap-profile-allocator=system -c %s \
// RUN:   -Rpass=heap-profile -Rpass-missed=heap-profile 2>&1 | FileCheck --check-prefix=HINT %s
// HINT: too few of its objects were sampled

#include "../Inputs/support.h"

enum { Large = 4 << 20 };

static NOINLINE void *make(void) { return keep(malloc(100)); }

int main(void) {
  touch(keep(malloc(Large)), 200000000); // EXPECT: hotness == "hot"
  // What the bursts may have missed is little for so many bytes.
  touch(keep(malloc(16 * Large)), 20000); // EXPECT: hotness == "cold"
  keep(malloc(Large)); // EXPECT: hotness == "unknown", longevity != "unknown"

  // No object of this call can have been missed.
  touch(keep(malloc(100)), 5000000); // EXPECT: hotness == "hot", standard_errors.bytes == 0

  // Of this one they can, so nothing shows that the first context has no more.
  // EXPECT: hotness == longevity == "unknown", standard_errors.bytes > 60000
  touch(make(), 50000);
  for (int I = 0; I < 100000; ++I)
    free(make());

  // A sample of these stands for 2,000 of them, and the bursts are likely to miss
  // all of its accesses. A few that they do see must not make the rest look cold.
  for (int I = 0; I < 20000; ++I) {
    // EXPECT: hotness != "cold", standard_errors.accesses > 4000000
    void *Small = keep(malloc(32));
    touch(Small, 40);
    free(Small);
  }

  // TOTALS: not [f for f in findings if f.kind == "unused"]
}
