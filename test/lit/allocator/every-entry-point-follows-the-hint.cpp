// RUN: %cxx %allocator %s -o %t
// RUN: %t
// RUN: %cxx %allocator %s -o %t.static -static-libstdc++ && %t.static
// RUN: %cxx %allocator %s -o %t.lld -fuse-ld=lld -no-pie && %t.lld
// RUN: %on-jemalloc %t && %on-system %t

#include "Testing.h"

#include <malloc.h>

static Blocks allocateInEveryWay() {
  constexpr std::align_val_t Wide{256};
  void *Aligned = nullptr;
  char *Formatted = nullptr;
  EXPECT(posix_memalign(&Aligned, 64, 100) == 0);
  EXPECT(asprintf(&Formatted, "%d", 42) == 2);
  return {Aligned,
          Formatted,
          malloc(10),
          malloc(KiB),
          calloc(3, 10),
          realloc(nullptr, 10),
          reallocarray(nullptr, 3, 10),
          aligned_alloc(64, 64),
          memalign(64, 10),
          strdup("in libc"),
          (new std::string(100, 'x'))->data(),
          operator new(10),
          operator new[](10),
          operator new(10, std::nothrow),
          operator new[](10, std::nothrow),
          operator new(10, Wide),
          operator new[](10, Wide),
          operator new(10, Wide, std::nothrow),
          operator new[](10, Wide, std::nothrow)};
}

int main() {
  for (Placement Hint : {Hot, Cold, Unhinted})
    for (void *Block : with(Hint, allocateInEveryWay))
      for (Placement Other : {Hot, Cold})
        EXPECT(isIn(Other, Block) == (Other == Hint));
  EXPECT(!share({allocate(Hot, KiB + 1)}, {allocate(Hot)}, 1024 * MiB));
}
