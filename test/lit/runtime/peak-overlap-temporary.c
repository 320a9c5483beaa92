// RUN: %scratch
// RUN: heap-clang -O0 -fheap-profile %s -o app && ./app
// RUN: %check-profile %s *.heapraw

#include "../Inputs/support.h"

// TOTALS: allocations == 16, bytes == 2420, peak_bytes == 1100
// TOTALS: leaked_objects == 1, leaked_bytes == 100, temporary == 8
int main(void) {
  // EXPECT: bytes_at_peak == 100, leaked_bytes == 100, overlapped is False
  keep(malloc(100));

  for (int I = 0; I < 5; ++I)
    // EXPECT: lifetime_overlaps == 0, overlapped is False, temporary == 5
    // EXPECT: bytes_at_peak == 0
    free(malloc(64));

  void *Blocks[5];
  for (int I = 0; I < 5; ++I)
    // EXPECT: lifetime_overlaps == 4, overlapped is True, temporary == 1
    // EXPECT: bytes_at_peak == 1000
    Blocks[I] = malloc(200);
  for (int I = 0; I < 5; ++I)
    free(Blocks[I]);

  // This only equals the peak, so the shares stay with the first.
  free(malloc(1000)); // EXPECT: bytes_at_peak == 0, temporary == 1

  void *Previous = NULL;
  for (int I = 0; I < 4; ++I) {
    void *Next = malloc(0); // EXPECT: lifetime_overlaps == 3, temporary == 1
    free(Previous);
    Previous = Next;
  }
  free(Previous);
}
