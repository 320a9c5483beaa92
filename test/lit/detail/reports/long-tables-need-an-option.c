// RUN: %scratch && heap-clang -O1 -fheap-profile=detail %s -o app && ./app
// RUN: profdata-heap show *.heapraw | FileCheck %s --check-prefix=SHORT --implicit-check-not=offset
// RUN: profdata-heap show --fields --findings=0 *.heapraw | FileCheck %s --check-prefix=FULL

#include <stdlib.h>

// SHORT: type unknown type 20 rows with --fields
// FULL:      0 1 1 0
// FULL-NEXT: 1 1 2 0
// FULL:      19 1 20 0
int main(void) {
  volatile size_t Size = 20;
  void *Block = malloc(Size);
  for (int I = 0; I < 20; ++I)
    for (int J = 0; J <= I; ++J)
      (void)((volatile char *)Block)[I];
  free(Block);
}
