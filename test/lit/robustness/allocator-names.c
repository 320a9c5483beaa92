// A function is an allocator's only if it is in that allocator's library.
// RUN: %scratch && export HEAPPROF_OPTIONS=quiet:output=out/
// RUN: clang -shared -fPIC -DNAMESAKES %s -o libnamesakes.so
// RUN: clang -c -DNAMESAKES %s -o namesakes.o && ar rc libnamesakes.a namesakes.o
// RUN: heap-clang -fheap-profile -DOTHER %s ./libnamesakes.so -o app && ./app
// RUN: heap-clang -fheap-profile -DOTHER %s libnamesakes.a -static -o app && ./app
// RUN: clang -DOTHER %s ./libnamesakes.so -o plain && profdata-heap record ./plain
//
// RUN: rm -r out && heap-clang -O1 -fheap-profile %s -lmimalloc -o app && ./app
// RUN: %check-profile %s out
// TOTALS: kinds == []
//
// One that is not tracked is named.
// RUN: rm -r out && heap-clang -O1 -fheap-profile -DHEAP %s -lmimalloc -o app
// RUN: ./app 2>&1 | FileCheck %s && %check-profile %s out --prefix HEAP
// CHECK: heapprof: warning: the program uses mi_heap_malloc, whose blocks are not tracked
// HEAP-TOTALS: kinds == ["untracked_allocator"]

#include "../Inputs/support.h"

#if defined(NAMESAKES)
long tc_delete(long A, long B, long C) { return A + B + C; }
long mi_malloc(long A) { return A; }
#elif defined(OTHER)
long tc_delete(long, long, long), mi_malloc(long);
int main(void) { REQUIRE(tc_delete(1, 2, 3) == 6 && mi_malloc(3) == 3); }
#else
#include <mimalloc.h>
int main(void) {
  touch(mi_new(24), 5);          // EXPECT: leaked_bytes == 24, accesses.total == 5
  mi_free(mi_new_n(3, 7));       // EXPECT: size.total == 21, leaked_bytes == 0
  keep(mi_mallocn(5, 7));        // EXPECT: leaked_bytes == 35
  keep(mi_malloc_small(9));      // EXPECT: leaked_bytes == 9
  keep(mi_new_aligned(128, 64)); // EXPECT: leaked_bytes == 128
#ifdef HEAP
  keep(mi_heap_malloc(mi_heap_new(), 8));
#endif
}
#endif
