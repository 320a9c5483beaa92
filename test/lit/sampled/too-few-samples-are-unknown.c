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

// The planner gives such a context no hint of heat.
// RUN: heap-clang -O2 -fheap-profile-use=merged -fheap-profile-allocator=system -c %s \
// RUN:   -Rpass=heap-profile -Rpass-missed=heap-profile 2>&1 | FileCheck --check-prefix=HINT %s
// HINT: too few of its objects were sampled

#include "../Inputs/support.h"

enum { Large = 4 << 20 };

int main(void) {
  touch(keep(malloc(Large)), 200000000); // EXPECT: hotness == "hot"
  // What the bursts may have missed is little for so many bytes.
  touch(keep(malloc(16 * Large)), 5000); // EXPECT: hotness == "cold"
  keep(malloc(Large)); // EXPECT: hotness == "unknown", longevity != "unknown"

  // Nothing shows that this is the only object of its context.
  // EXPECT: hotness == longevity == "unknown", standard_errors.bytes > 60000
  touch(keep(malloc(100)), 5000);

  // TOTALS: not [f for f in findings if f.kind == "unused"]
}
