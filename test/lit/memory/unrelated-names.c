// A function is no allocator's for its name alone.
// RUN: %scratch && heap-clang -O1 -fheap-profile %s -o app && ./app && %check-profile %s *.heapraw
// TOTALS: allocations == 1, leaked_bytes == 10

#include "../Inputs/support.h"

NOINLINE int mi_free(void *Table) { return Table != NULL; }
NOINLINE double mi_malloc(double Size) { return 2 * Size; }

int main(void) { REQUIRE(mi_free(keep(malloc(10))) && mi_malloc(OPAQUE(3)) == 6); }
