// RUN: %scratch && %any-profile
// RUN: %hinted %s -o app && ./app 16
// RUN: for flags in "" -fuse-ld=lld -static -fheap-profile-allocator=system; do \
// RUN:   %hinted %s -fheap-profile-align=8 $flags -o app && ./app 8 || exit 1; done

#include "Testing.h"

int main(int, char **Arguments) {
  const size_t Step = std::atoi(Arguments[1]);
  for (size_t Size = 1; Size <= KiB; ++Size)
    for (void *Block : allocateMany(Hot, 3 * Size, Size)) {
      const size_t Rounded = (Size + Step - 1) / Step * Step;
      EXPECT(malloc_usable_size(Block) == Rounded);
      EXPECT(uintptr_t(Block) % (Rounded % 16 == 0 ? 16 : 8) == 0);
      EXPECT(uintptr_t(std::realloc(allocate(Hot, 56), 48)) % 16 == 0);
      EXPECT(uintptr_t(with(Hot, [=] { return aligned_alloc(16, Size); })) % 16 == 0);
    }
  EXPECT(rangesOf(allocateMany(Cold, 4000 * KiB, 40)).size() <= (Step == 8 ? 1005 : 1205));
}
