// RUN: %scratch
// RUN: heap-clang++ -fheap-profile -DREPLACEMENT -c %s -o new.o
// RUN: llvm-ar rcs libnew.a new.o
// RUN: heap-clang++ -fheap-profile -fuse-ld=bfd %s libnew.a && ./a.out | FileCheck %s
// RUN: heap-clang++ -fheap-profile -fuse-ld=lld %s libnew.a && ./a.out | FileCheck %s
// CHECK: replaced

#include <cstdio>
#include <cstdlib>

#ifdef REPLACEMENT
void *operator new(std::size_t Size) {
  std::puts("replaced");
  return std::malloc(Size);
}
void operator delete(void *P) noexcept { std::free(P); }
void operator delete(void *P, std::size_t) noexcept { std::free(P); }
#else
int main() { delete new int; }
#endif
