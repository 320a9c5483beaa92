// An allocator's archive brings an operator new that passes the runtime by.
// RUN: %scratch && heap-clang++ -O1 -fheap-profile -static %s -ljemalloc -o app
// RUN: ./app 2>&1 | FileCheck %s && %check-profile %s *.heapraw
// CHECK: heapprof: warning: operator new was linked in statically
// TOTALS: kinds == ["untracked_allocator"]

#include "../Inputs/support.h"

int main() { keep(new int); }
