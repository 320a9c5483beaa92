// Under qemu-user, the break has no room to grow.
// UNSUPPORTED: emulated
// The pinned bytes are those that come back when the survivors are freed.
// RUN: %scratch && heap-clang -O2 -fheap-profile %s -o app && ./app >freed
// RUN: %check-profile %s pin.heapraw
// RUN: profdata-heap show --format=json pin.heapraw | %python -c "import json, sys; \
// RUN:   claim = json.load(sys.stdin)['totals']['pinned_bytes']; \
// RUN:   sys.exit(not 0.97 < claim / int(open('freed').read()) < 1.03)"
// RUN: profdata-heap show --sort=pinned pin.heapraw | FileCheck %s
// CHECK:      1. 117 KiB of survivors pin 3{{[89]}}.{{[0-9]}} MiB
// CHECK-NEXT: at survive
// CHECK:      -fheap-profile-use
// CHECK:      #1 3{{[89]}}.{{[0-9]}} MiB
//
// The remedy works.
// RUN: profdata-heap merge -o app.heapdata pin.heapraw
// RUN: heap-clang -O2 -fheap-profile-use=app.heapdata %s -o hinted
// RUN: test $(./hinted) -lt $((2 << 20))

#include "Inputs/memory.h"
#include <heapprof/heapprof.h>
#include <malloc.h>

enum { Count = 200000 };
static void *Passing[Count], *Kept[Count];

// EXPECT: 38 << 20 < pinned_bytes < 40 << 20, leaked_bytes == 120000
static NOINLINE void *survive(void) { return fill(malloc(12), 12); }

int main(void) {
  for (int I = 0; I < Count; ++I) {
    Passing[I] = fill(malloc(200), 200); // EXPECT: pinned_bytes == 0
    if (I % 20 == 0)
      Kept[I] = survive();
  }
  for (int I = 0; I < Count; ++I)
    free(Passing[I]);
  malloc_trim(0);
  heapprof_dump("pin.heapraw");
  const long Before = residentBytes();
  for (int I = 0; I < Count; ++I)
    free(Kept[I]);
  malloc_trim(0);
  printf("%ld\n", Before - residentBytes());
  // TOTALS: [f.kind for f in findings] == ["pinning"]
}
