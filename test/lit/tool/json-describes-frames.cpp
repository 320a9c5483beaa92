// RUN: %scratch
// RUN: heap-clang++ -O2 -fheap-profile -DLIBRARY -shared -fPIC %s -o libnodes.so
// RUN: heap-clang++ -O2 -fheap-profile %s ./libnodes.so -o app && ./app && ./app
// RUN: profdata-heap merge -o app.heapdata *.heapraw
// RUN: profdata-heap show --format=json --sort=allocations --top=1 app.heapdata -o report
// RUN: %python -m json.tool --compact report | FileCheck %s

#include <cstdlib>

char *makeNode(int Size);

// CHECK:      {"schema":1,"estimated":false,"caveats":[],"totals":{"allocations":
// CHECK-SAME: "processes":[{"program":"app","host":"{{[^}]*}}"rank":null,{{.*}}]},{"program":"app",
// CHECK-SAME: "contexts":[{"stack":[

#ifdef LIBRARY
// CHECK-SAME: {"function":"makeNode(int)","file":"{{[^"]*}}/json-describes-frames.cpp",
// CHECK-SAME: "line":[[#@LINE+3]],"column":10,"module":"libnodes.so","inlined":false,
// CHECK-SAME: "linkage_name":"_Z8makeNodei","function_line":[[#@LINE+1]],
char *makeNode(int Size) {
  return new char[Size];
}
#else
// A replaced operator new is left out of stacks, as the usual one is.
void *operator new[](size_t Size) { return malloc(Size); }
void operator delete[](void *P) noexcept { free(P); }

// The unrolled copies of the call, in both runs, are one context.
// CHECK-SAME: {"function":"main","file":"{{[^"]*}}","line":[[#@LINE+6]],
// CHECK-SAME: "allocations":8,"size":{"total":80,"min":4,"max":16},
// CHECK-NOT:  "stack"
int main() {
#pragma unroll
  for (int I = 1; I <= 4; ++I)
    delete[] makeNode(4 * I);
}
#endif
