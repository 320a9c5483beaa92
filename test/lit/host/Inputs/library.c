// The library that host.c loads. Each of its 12 threads calls `work` once.
#include <stdlib.h>
#include <string.h>

/// Makes 8 + 1000 + 8 accesses to the caller's 64 bytes, and returns 1000.
long work(volatile long *Given, size_t Size) {
  // EXPECT-ALL: sum(c.accesses.total for c in contexts) == 12 * (2 * 1000 + 1 + 8)
  volatile long *Own = calloc(1, Size);
  memset((void *)Given, 0, Size);
  for (size_t Turn = 0; Turn < Size / 64 * 1000; ++Turn)
    Own[0] += 1 + Given[0];
  const long Sum = Own[0];
  memcpy((void *)Given, (void *)Own, Size);
  free((void *)Own);
  return Sum;
}
