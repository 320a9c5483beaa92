// RUN: %scratch
// RUN: heap-clang++ -std=c++20 -O1 -fheap-profile -I%root -I%S/Inputs \
// RUN:   %allocator %s -o app && ./app
// RUN: profdata-heap show --format=json *.heapraw | FileCheck %s
// RUN: rm *.heapraw && %on-jemalloc ./app
// RUN: profdata-heap show --format=json *.heapraw | FileCheck %s
// CHECK: "allocations": 4321

#include "Testing.h"

int main() {
  Blocks Made;
  Made.reserve(4321);
  for (int I = 0; I != 4321; ++I)
    Made.push_back(with(Hot, [] { return new long(); }));
  EXPECT(isIn(Hot, Made.back()) && !isIn(Cold, Made.back()));
}
