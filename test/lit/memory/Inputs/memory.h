// Helpers for the tests of memory that stays.

#include "../../Inputs/support.h"
#include <string.h>

#define MiB (1L << 20)

static inline void *fill(void *Block, size_t Size) { return keep(memset(keep(Block), 1, Size)); }

// Overwrites the pointers that finished calls have left on the stack.
static NOINLINE void scrubStack(void) {
  char Junk[16384];
  fill(Junk, sizeof Junk);
}

static inline long residentBytes(void) {
  long Pages = 0;
  FILE *File = fopen("/proc/self/statm", "r");
  REQUIRE(File && fscanf(File, "%*d %ld", &Pages) == 1);
  fclose(File);
  return Pages * 4096;
}
