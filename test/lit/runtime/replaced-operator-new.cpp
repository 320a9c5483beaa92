// A replacement is called for every form, wherever it is defined.
// RUN: %scratch
// RUN: heap-clang++ -fheap-profile -fPIC -DREPLACEMENT -c %s -o new.o
// RUN: heap-clang++ -fheap-profile -c %s -o main.o
// RUN: heap-clang++ -fheap-profile main.o new.o -o object && ./object
// RUN: %check-profile %s *.object.*.heapraw
// RUN: llvm-ar rc libnew.a new.o
// RUN: heap-clang++ -fheap-profile main.o libnew.a -o archive && ./archive
// RUN: %check-profile %s *.archive.*.heapraw
// RUN: heap-clang++ -fheap-profile -shared new.o -o libnew.so
// RUN: heap-clang++ -fheap-profile main.o %t/libnew.so -o shared && ./shared
// RUN: %check-profile %s *.shared.*.heapraw

#include "../Inputs/support.h"
#include <new>

int Live __attribute__((weak));

#ifdef REPLACEMENT
void *operator new(size_t Size) {
  ++Live;
  return static_cast<char *>(malloc(Size + 16)) + 16;
}
void operator delete(void *Block) noexcept {
  --Live;
  free(static_cast<char *>(Block) - 16);
}
#else
int main() {
  int *One = new int; // EXPECT: size.total == 20, functions[0] == "main", leaked_objects == 0
  int *Many = new (std::nothrow) int[5]; // EXPECT: size.total == 36, functions[0] == "main"
  REQUIRE(Live == 2);
  delete One;
  delete[] Many;
  REQUIRE(Live == 0);
}
#endif
