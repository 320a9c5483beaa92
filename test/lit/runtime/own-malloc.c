// A program that defines malloc keeps it. Unless it was instrumented, it is told
// what that means.
// RUN: %scratch
// RUN: heap-clang -fheap-profile %s -o app && ./app && %check-profile %s *.heapraw
// TOTALS: kinds == [], allocations == 1
// RUN: clang %s -o plain && profdata-heap record -o recorded.heapraw ./plain 2>&1 | FileCheck %s
// RUN: %check-profile --prefix=RECORDED %s recorded.heapraw
// CHECK: heapprof: warning: the executable defines malloc itself
// RECORDED-TOTALS: kinds == ["untracked_allocator"]

#include "../Inputs/support.h"

static _Alignas(16) char Pool[1 << 16];
static size_t Used;

void *malloc(size_t Size) {
  Used += (Size + 15) / 16 * 16;
  return Pool + Used - (Size + 15) / 16 * 16;
}
void free(void *Block) {}

int main(void) { REQUIRE((size_t)((char *)malloc(1) - Pool) < sizeof Pool); }
