// Figures that count pages follow the kernel's page size. Each prefix is for
// pages of that many KiB.

#include <stdlib.h>
#include <sys/mman.h>

enum { NumSurvivors = 100, Spacing = 256 << 10 };
static char *volatile Survivors[NumSurvivors];

int main(void) {
  // 4-EXPECT: mapped_bytes == mapped_resident_bytes == 4 << 10
  // 16-EXPECT: mapped_bytes == mapped_resident_bytes == 16 << 10
  // 64-EXPECT: mapped_bytes == mapped_resident_bytes == 64 << 10
  volatile char *Mapped = mmap(0, 1, PROT_WRITE, MAP_SHARED | MAP_ANON, -1, 0);
  *Mapped = 1;

  // Each of these is alone on its page.
  for (volatile int I = 0; I < NumSurvivors; ++I) {
    // 4-EXPECT: round(pinned_bytes / allocations / 1024) == 4
    // 16-EXPECT: round(pinned_bytes / allocations / 1024) == 16
    // 64-EXPECT: round(pinned_bytes / allocations / 1024) == 64
    Survivors[I] = aligned_alloc(Spacing, 16);
    *Survivors[I] = 1;
  }
}
