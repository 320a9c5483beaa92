// The figures of memory would be those of the emulator.
// UNSUPPORTED: emulated
// RUN: %scratch && heap-clang -O2 -fheap-profile=detail %s -o app && ./app
// RUN: %check-profile %s *.heapraw

#include "../../Inputs/support.h"
#include <sys/resource.h>

enum { KiB = 1 << 10, MiB = 1 << 20 };

static long pageFaults(void) {
  struct rusage Usage;
  getrusage(RUSAGE_SELF, &Usage);
  return Usage.ru_minflt;
}

static long residentBytes(void) {
  FILE *File = fopen("/proc/self/statm", "r");
  long Pages = 0;
  REQUIRE(fscanf(File, "%*d %ld", &Pages) == 1);
  fclose(File);
  return Pages * 4096;
}

int main(void) {
  // Its counts would fill 262,144 pages.
  char *Sparse = keep(malloc(256 * MiB)); // EXPECT: detail.bytes_touched == 4
  touch(Sparse, 1);
  touch(Sparse + 100 * MiB, 1);
  touch(Sparse + 110 * MiB + 128 * KiB, 1);
  touch(Sparse + 120 * MiB - 1, 1);
  const long Faults = pageFaults();
  free(Sparse);
  REQUIRE(pageFaults() - Faults < 100);

  char *Dense = keep(malloc(16 * MiB)); // EXPECT: detail.bytes_touched == 16 << 10
  for (long Offset = 0; Offset < 16 * MiB; Offset += KiB)
    touch(Dense + Offset, 1);
  const long Resident = residentBytes();
  touch(realloc(Dense, 4096), 1); // EXPECT: detail.bytes_touched == 1
  // Its counts had twice its size.
  REQUIRE(Resident - residentBytes() > 32 * MiB);
}
