// The backing allocator may get no further call in which to release it.
//
// RUN: %cxx %allocator %s -o %t
// RUN: %t

#include "Testing.h"

static void expectToGoBack(size_t Size) {
  auto *Block = static_cast<char *>(allocate(Unhinted, Size));
  Blocks Within;
  for (size_t Offset = 0; Offset < Size; Offset += Page)
    Within.push_back(Block + Offset);
  const std::set<uintptr_t> Pages = rangesOf(Within);
  EXPECT(residentBytes(Pages) == Size);
  std::free(Block);
  EXPECT(residentBytes(Pages) < MiB);
}

int main() {
  // Any larger one has no bearing on it. glibc, too, always unmaps this size.
  expectToGoBack(40 * MiB);
  expectToGoBack(12 * MiB);
}
