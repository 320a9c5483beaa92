// RUN: %scratch && heap-clang -O2 -fheap-profile=detail %s -o app && ./app
// RUN: %check-profile %s *.heapraw
// RUN: profdata-heap show *.heapraw | FileCheck %s

// CHECK: arena of 72 B of pool objects, with 123 accesses of their own

#include "../../Inputs/support.h"
#include <heapprof/heapprof.h>
#include <malloc.h>
#include <stdint.h>
#include <sys/wait.h>
#include <unistd.h>

// TOTALS: accesses == (1 + 100 + 20 + 3) + (2 + 40 + 50 + 6) + (7 + 8) + 2 * (1 + 30) + 3 + (5 + 60 + 9 + 4 + 2) + 10

static void nest(int FreesOuter) {
  char *Arena = keep(malloc(2000));
  heapprof_pool_alloc(Arena + 8, 1024); // EXPECT-EACH: accesses.total == 1
  heapprof_pool_alloc(Arena + 600, 16); // EXPECT-EACH: accesses.total == 30, leaked_objects == 0
  touch(Arena + 8, 1);
  touch(Arena + 600, 30);
  if (FreesOuter)
    heapprof_pool_free(Arena + 8);
  free(Arena);
}

// The arena is reset without a word. The new object ends an old one, but not
// all of those within that.
static void overwriteOuter(void) {
  // EXPECT: accesses.total == 0, detail.pool_accesses == 80, detail.pool_bytes == 1112
  char *Arena = keep(malloc(3000));
  heapprof_pool_alloc(Arena, 1024);     // EXPECT: accesses.total == 5, detail.bytes_touched == 3
  heapprof_pool_alloc(Arena + 515, 64); // EXPECT: accesses.total == 69, detail.bytes_touched == 2
  heapprof_pool_alloc(Arena + 4, 8);    // EXPECT: accesses.total == 4
  touch(Arena, 1);
  touch(Arena + 514, 2);
  touch(Arena + 579, 2);
  touch(Arena + 515, 60);
  touch(Arena + 4, 4);
  heapprof_pool_alloc(Arena, 16); // EXPECT: accesses.total == 2
  touch(Arena + 578, 9);
  touch(Arena, 2);
  free(Arena);
}

static void carveFromSlack(void) {
  char *Arena = keep(malloc(1025)); // EXPECT: accesses.total == 0, detail.pool_accesses == 10
  char *Last = Arena + malloc_usable_size(Arena) - 4;
  heapprof_pool_alloc(Last, 4); // EXPECT: accesses.total == 10, leaked_objects == 0
  touch(Last, 10);
  free(Arena);
}

static void inherit(void) {
  // EXPECT: detail.pool_bytes == 10, detail.pool_accesses == 3
  char *Arena = keep(malloc(50));
  heapprof_pool_alloc(Arena, 10);
  for (int I = 0; I < 3; ++I) {
    if (fork() == 0) {
      touch(Arena, 1);
      if (I == 0)
        free(Arena);
      exit(0);
    }
    wait(0);
  }
  free(Arena);
}

int main(void) {
  inherit();
  nest(0);
  nest(1);
  overwriteOuter();
  carveFromSlack();

  // These are all live at the end.
  // EXPECT: accesses.total == 1, detail.bytes_touched == 1, hotness == "hot"
  char *Arena = touch(malloc(100), 1);
  heapprof_pool_alloc(Arena, 64);     // EXPECT: accesses.total == 103
  heapprof_pool_alloc(Arena + 16, 8); // EXPECT: accesses.total == 20
  touch(Arena, 100);
  touch(Arena + 23, 20);
  touch(Arena + 24, 3);

  // EXPECT: accesses.total == 52, detail.pool_accesses == 40, detail.pool_bytes == 8
  char *Old = touch(malloc(1000), 2);
  heapprof_pool_alloc(Old + 8, 8); // EXPECT: accesses.total == 40, leaked_objects == 0
  touch(Old + 8, 40);
  REQUIRE(!keep(realloc(Old, OPAQUE(SIZE_MAX / 2))));
  touch(Old + 8, 50);
  char *New = keep(realloc(Old, 900)); // EXPECT: accesses.total == 6, detail.pool_bytes == 708
  touch(New + 8, 6);

  // The arena is reset without a word, and a larger object covers an old one.
  heapprof_pool_alloc(New + 500, 8); // EXPECT: accesses.total == 7, leaked_objects == 0
  touch(New + 500, 7);
  heapprof_pool_alloc(New + 100, 700); // EXPECT: accesses.total == 8
  touch(New + 500, 8);
}
