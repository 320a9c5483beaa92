// RUN: %scratch
// RUN: heap-clang -O1 -fheap-profile=detail %s -o app
// RUN: %{check} %s ./app
// RUN: %{check} /dev/null ./app repaired

#include "../Inputs/support.h"
#include <heapprof/heapprof.h>
#include <string.h>

enum { Size = 4096, Count = 100 };

int main(int NumArguments, char **Arguments) {
  // It has no access of its own, and yet it is not unused.
  char *Arena = malloc(Count * Size);
  for (int I = 0; I < OPAQUE(Count); ++I) {
    char *Entry = Arena + I * Size;
    heapprof_pool_alloc(Entry, Size); // FINDING: write-only: in a pool
    memset(keep(Entry), 1, Size);
    if (NumArguments > 1)
      REQUIRE(!memchr(keep(Entry), 0, Size));
  }
  free(Arena);

  // A block that is no arena is judged as in any other program.
  char *Log = malloc(Count * Size); // FINDING: write-only: 400 KiB is written
  memset(keep(Log), 1, Count * Size);
  if (NumArguments > 1)
    REQUIRE(!memchr(keep(Log), 0, Count * Size));
  free(Log);
}
