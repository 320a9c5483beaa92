// RUN: %scratch
// RUN: heap-clang -O2 -fheap-profile %s -o app && ./app
// RUN: %check-profile --prefix=FIRST %s first.heapraw
// RUN: %check-profile --prefix=SECOND %s second.heapraw
// RUN: %check-profile --prefix=SECOND %s second.heapraw first.heapraw
// RUN: %check-profile %s heapprof.*.heapraw
//
// Without the profiler the calls do nothing, in C89 and in C++.
// RUN: rm *.heapraw
// RUN: clang -std=c89 -pedantic -Werror -fsyntax-only -x c %build/include/heapprof/heapprof.h
// RUN: g++ -I%build/include -DPLAIN -x c++ %s -o plain && ./plain
// RUN: not ls *.heapraw

#include "../Inputs/support.h"
#include <heapprof/heapprof.h>

#ifdef PLAIN
#define DUMP(Path) REQUIRE(heapprof_dump(Path) != 0)
#else
#define DUMP(Path) REQUIRE(heapprof_dump(Path) == 0)
#endif

int main(void) {
  // FIRST-EXPECT: accesses.total == 70000, leaked_objects == 1
  // SECOND-EXPECT: allocations == 1, accesses.total == 70005, leaked_objects == 0
  void *Block = touch(malloc(100), 70000);
  DUMP("first.heapraw");
  free(touch(Block, 5));
  void *Forgotten = keep(malloc(5000)); // EXPECT-ALL: not contexts
  DUMP("second.heapraw");
  REQUIRE(heapprof_dump("app/not-a-folder") != 0);

  heapprof_reset();
  free(touch(Forgotten, 9));
  touch(malloc(30), 2);
  // The dump at exit replaces this one.
  DUMP(NULL);
  // TOTALS: allocations == 2, accesses == 2, peak_bytes == 37, len(processes) == 1
  keep(malloc(7));
}
