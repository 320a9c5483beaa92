// With libc first, malloc is glibc's and mallocx is jemalloc's.
// RUN: %scratch && clang -O1 -g -DMAIN %s -lc -ljemalloc -o direct
// RUN: clang -O1 -g -shared -fPIC %s -ljemalloc -o libuse.so
// RUN: echo 'void use(void); int main(void) { use(); }' > main.c
// RUN: clang main.c ./libuse.so -o indirect && heap-clang -fheap-profile main.c ./libuse.so -o app
// RUN: for app in direct indirect app; do \
// RUN:   profdata-heap record -o $app.heapraw ./$app && %check-profile %s $app.heapraw || exit 1; done

#include "../Inputs/support.h"
#include <jemalloc/jemalloc.h>

void use(void) {
  void *Tiny[100];
#pragma nounroll
  for (int I = 0; I < 100; ++I)
    Tiny[I] = mallocx(8, 0); // EXPECT: allocations == 100, leaked_objects == 2
  for (int I = 2; I < 100; I += 2) {
    REQUIRE(sallocx(Tiny[I], 0) >= 8);
    dallocx(Tiny[I], 0);
    sdallocx(Tiny[I + 1], 8, 0);
  }
  free(keep(malloc(8))); // EXPECT: leaked_objects == 0
}

#ifdef MAIN
int main(void) { use(); }
#endif
