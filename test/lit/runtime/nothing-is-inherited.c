// RUN: %scratch
// RUN: heap-clang -O2 -fheap-profile %s -o app && ./app
// RUN: %check-profile %s *.heapraw

#include "../Inputs/support.h"
#include <malloc.h>
#include <sys/mman.h>

int main(void) {
  // From a freed block, with enough accesses to carry out of a counter.
  static const size_t Sizes[] = {8, 100, 5000, 100000};
#pragma nounroll
  for (int I = 0; I < 4; ++I) {
    size_t Size = OPAQUE(Sizes[I]);
    char *Old = malloc(Size); // EXPECT: accesses.min == 200001, accesses.max == 200001
    touch(Old, 1);
    touch(Old + Size - 1, 200000);
    long Address = (long)Old;
    free(Old);
    char *New = keep(malloc(Size)); // EXPECT: allocations == 4, accesses.total == 0
    REQUIRE((long)New == Address);
    free(New);
  }

  // From a mapping that was not heap at the time.
  const size_t Large = 64 << 20;
  char *Mapped = mmap(0, Large + 4096, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  for (size_t Offset = 32; Offset < Large; Offset += Large / 16)
    touch(Mapped + Offset, 70000);
  munmap(Mapped, Large + 4096);
  char *Block = keep(malloc(Large)); // EXPECT: accesses.total == 0
  REQUIRE(Block < Mapped + Large / 2 && Mapped < Block + Large / 2);
  free(Block);
}
