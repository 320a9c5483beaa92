// The backing allocator may get no further call in which to release it.
//
// RUN: %cxx %allocator %s -o %t
// RUN: %t

#include "Testing.h"

int main() {
  constexpr size_t Size = 12 * MiB;
  auto *Block = static_cast<char *>(allocate(Unhinted, Size));
  Blocks Within;
  for (size_t Offset = 0; Offset < Size; Offset += Page)
    Within.push_back(Block + Offset);
  const std::set<uintptr_t> Pages = rangesOf(Within);
  EXPECT(residentBytes(Pages) == Size);
  std::free(Block);
  EXPECT(residentBytes(Pages) < MiB);
}
