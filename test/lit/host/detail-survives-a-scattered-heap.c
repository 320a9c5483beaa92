// Large mappings push a host's blocks ever further apart. Detail mode follows them for
// a while, and then says what it misses.
// RUN: %scratch && heap-clang -O1 -fheap-profile=detail -fPIC -shared -DLIBRARY %s -o fill.so
// RUN: clang -O1 -g %s ./fill.so
// RUN: %{record} ./a.out 2 && profdata-heap show *.heapraw | FileCheck --check-prefix=NEAR %s
// RUN: %{record} ./a.out 40 && profdata-heap show *.heapraw | FileCheck --check-prefix=FAR %s

// NEAR-NOT: more address space
// NEAR:     accesses 400
// NEAR-NOT: more address space

// FAR-NOT:  never used
// FAR:      more address space
// FAR-NOT:  never used

#include <malloc.h>
#include <stdlib.h>
#include <sys/mman.h>

#ifdef LIBRARY
void fill(size_t Size) {
  volatile char *Block = malloc(Size);
  for (int Index = 0; Index < 100; ++Index)
    Block[Index] = 1;
}
#else
void fill(size_t Size);

int main(int Count, char **Arguments) {
  // Every block gets a mapping of its own.
  mallopt(M_MMAP_THRESHOLD, 0);
  mallopt(M_TOP_PAD, 0);
  for (int Left = atoi(Arguments[1]); Left != 0; --Left) {
    if (mmap(0, 64UL << 30, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) == MAP_FAILED)
      return 1;
    fill(200 << 20);
    fill(4000);
  }
}
#endif
