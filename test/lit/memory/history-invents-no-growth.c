// A moment has only some of the 200 machine stacks of one context.
// RUN: %scratch && heap-clang -O0 -fheap-profile %s -o app && ./app
// RUN: profdata-heap show --from=-100ms --findings=0 --format=json *.heapraw >contexts.json
// RUN: grep '"window_bytes"' contexts.json | sort -u | FileCheck %s --match-full-lines
// CHECK:      "window_bytes": 0,
// CHECK-NEXT: "window_bytes": 900000,
// CHECK-NOT:  window_bytes
// RUN: grep '"kind": "thin_history"' contexts.json
//
// A site that has moved its memory to another caller has not grown.
// RUN: profdata-heap show --from=-100ms --group-by=site *.heapraw | grep 'No context has any growth'
// RUN: not profdata-heap export --format=massif --focus=obtain *.heapraw 2>&1 | grep 'no selection'

#include "Inputs/memory.h"
#include <unistd.h>

#define TEN(X) X X X X X X X X X X

static void *Blocks[200], **Next = Blocks;

static void *obtain(void) { return malloc(1000000); }

static void idle(int Steps) {
  while (Steps-- != 0) {
    usleep(1000);
    free(malloc(1));
  }
}

int main(void) {
  TEN(TEN(*Next++ = malloc(100000); *Next++ = malloc(100000);))
  Blocks[0] = (free(Blocks[0]), obtain());
  idle(200);
  free(Blocks[0]);
  Blocks[0] = obtain();
}
