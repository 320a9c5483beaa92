// RUN: %cxx %allocator %s -o %t
// RUN: %t
// RUN: %on-jemalloc %t

#include "Testing.h"

static void *resize(Placement Hint, void *Block, size_t Size) {
  Block = with(Hint, [=] { return std::realloc(Block, Size); });
  EXPECT(Block && isIntact(Block));
  return Block;
}

int main() {
  void *Block = allocate(Hot);
  for (size_t Size : {100, 1024, 48}) {
    Block = resize(Unhinted, Block, Size);
    EXPECT(isIn(Hot, Block));
  }
  Block = resize(Cold, Block, 1000);
  EXPECT(isIn(Cold, Block));
  EXPECT(resize(Hot, Block, 990) == Block);

  EXPECT(isIn(Hot, resize(Hot, allocate(Unhinted), 1000)));
  EXPECT(!isPlaced(resize(Unhinted, allocate(Unhinted), 1000)));
  EXPECT(isIn(Cold, resize(Cold, resize(Cold, Block, 40 * MiB), 48)));
}
