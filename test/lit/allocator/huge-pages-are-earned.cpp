// RUN: %cxx %allocator %s -o %t
// RUN: %t
// RUN: %on-jemalloc %t

// This checks what is asked of the kernel, which need not grant it.

#include "FrozenClock.h"
#include "Testing.h"

int main() {
  const Blocks FewHot = allocateMany(Hot, 100 * KiB);
  const Blocks FewShort = allocateMany(Short, MiB);
  EXPECT(!wantsHugePages(FewHot[0]) && !wantsHugePages(FewShort[0]));
  EXPECT(residentBytes(rangesOf(FewHot, 2 * MiB), 2 * MiB) < 256 * KiB);

  const Blocks ManyHot = allocateMany(Hot, 40 * MiB);
  EXPECT(wantsHugePages(FewHot[0]) && wantsHugePages(ManyHot.back()));
  EXPECT(wantsHugePages(allocate(Hot, 20 * MiB)));

  EXPECT(!wantsHugePages(allocateMany(Cold, 40 * MiB).back()));
  EXPECT(!wantsHugePages(allocateMany(Unhinted, 8 * MiB).back()));

  // Or the kernel would fill the released pages around the survivors again.
  const Blocks ManyShort = allocateMany(Short, 16 * MiB);
  EXPECT(wantsHugePages(FewShort[0]));
  freeAll(ManyShort);
  EXPECT(!wantsHugePages(FewShort[0]));
}
