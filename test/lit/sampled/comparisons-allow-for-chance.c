// RUN: %scratch && heap-clang -O2 -fheap-profile=sampled %s -o app
// RUN: env HEAPPROF_OPTIONS=output=base ./app
// RUN: env HEAPPROF_OPTIONS=output=new ./app more

// Only the context that tripled is a change. One that has few samples, or none
// on one side, shows nothing.
// RUN: profdata-heap diff --sort=bytes base new | FileCheck %s
// CHECK:      bytes {{.*}} +{{[0-9.]+}} MiB +/-{{[0-9.]+}} MiB
// CHECK:      Contexts: 1 changed, 1 unchanged.
// CHECK:      Top 1 of 1 change
// CHECK:      #1 +{{[0-9.]+}} MiB +/-{{[0-9.]+}} MiB (+{{[0-9.]+}}%)
// RUN: profdata-heap diff --format=json base new | grep '"standard_error"'

// RUN: profdata-heap check --max=bytes=1GiB base | FileCheck --check-prefix=CLEAR %s
// CLEAR: ok bytes {{.*}}, limit 1GiB{{$}}
// RUN: profdata-heap check --baseline=base --max-growth=bytes=0.1% base \
// RUN:   | FileCheck --check-prefix=CLOSE %s
// CLOSE: ok bytes {{.*}}; too close to call, as sampling gives +/-{{[0-9.]+}} MiB
// No leak was sampled, which does not show that there is none.
// RUN: profdata-heap check --max=leaked=0 base | grep 'too close to call'

// An exact run adds to the figures, and not to their error.
// RUN: mkdir exact && heap-clang -O2 -fheap-profile %s -o exact/app
// RUN: env HEAPPROF_OPTIONS=output=whole exact/app
// RUN: %check-profile %s base whole
// RUN: profdata-heap merge -o one base whole && profdata-heap merge -o other whole base
// RUN: cmp one other

#include "../Inputs/support.h"

int main(int Count, char **Arguments) {
  for (int I = 0; I < (2 * Count - 1) * 1000000; ++I)
    // EXPECT: 0.9 < size.total / 2e8 < 1.1, 2e6 < standard_errors.bytes < 3e6
    free(keep(malloc(100)));
  if (Count > 1)
    free(keep(malloc(10)));
}
