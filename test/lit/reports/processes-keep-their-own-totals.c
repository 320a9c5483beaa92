// RUN: %scratch && heap-clang -O1 -fheap-profile %s -o app
// RUN: ./app 1 && ./app 2 && profdata-heap merge -o two.heapdata *.heapraw && rm *.heapraw
// RUN: ./app 30 && profdata-heap merge -o all.heapdata two.heapdata *.heapraw
// RUN: profdata-heap show all.heapdata | FileCheck %s
// RUN: %check-profile %s all.heapdata

// CHECK:      Processes by peak
// CHECK:      peak bytes allocations accesses live at end process
// CHECK-NEXT: 300 B 300 B 30 30 300 B app (pid
// CHECK-NEXT: 20 B 20 B 2 2 20 B app (pid
// CHECK-NEXT: 10 B 10 B 1 1 10 B app (pid
// CHECK-NEXT: 10 B 10 B 1 1 10 B least of all 3
// CHECK-NEXT: 20 B 20 B 2 2 20 B median of all 3
// CHECK-NEXT: 300 B 300 B 30 30 300 B most of all 3

// TOTALS: sorted(p.bytes for p in processes) == [10, 20, 300], bytes == 330

#include <stdlib.h>

int main(int Argc, char **Argv) {
  for (int Left = atoi(Argv[1]); Left != 0; --Left)
    *(volatile char *)malloc(10) = 1;
}
