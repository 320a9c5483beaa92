// qemu-user ignores advice on huge pages.
// UNSUPPORTED: emulated
// RUN: %cxx %allocator %s -o %t
// RUN: %t
// RUN: %on-jemalloc %t

// This checks what is asked of the kernel, which need not grant it.

#include "FrozenClock.h"
#include "Testing.h"

int main() {
  // Many slabs, of which little is used.
  Blocks Sparse;
  for (unsigned Bits = 1; Bits != 20; ++Bits)
    for (size_t Size = 16; Size <= KiB; Size += 16)
      Sparse.push_back(allocate(Placement::fromState(Bits), Size));
  EXPECT(!wantsHugePages(Sparse.back()));
  EXPECT(residentBytes(rangesOf(Sparse, Slab), Slab) == Sparse.size() * Page);
  freeAll(Sparse);
  malloc_trim(0);

  const Blocks Few = allocateMany(Hot, 3 * MiB);
  EXPECT(!wantsHugePages(Few.back()));
  Blocks Many = allocateMany(Short, 24 * MiB);
  EXPECT(!wantsHugePages(Many.back()));
  EXPECT(wantsHugePages(allocateMany(Cold, 40 * MiB).back()));

  // Or the kernel would fill the released pages around a survivor again.
  void *Survivor = std::exchange(Many[Many.size() / 2], nullptr);
  EXPECT(wantsHugePages(Survivor));
  freeAll(Many);
  malloc_trim(0);
  EXPECT(!wantsHugePages(Survivor));
}
