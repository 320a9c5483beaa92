// Stock clang hints the right calls from an exported profile.
// RUN: %scratch
// RUN: heap-clang++ -O2 -fheap-profile %s -o app && ./app
// RUN: profdata-heap export --format=memprof-yaml -o app.yaml *.heapraw
// RUN: llvm-profdata merge app.yaml -o app.memprof
// RUN: clang++ -O2 -g -fmemory-profile-use=app.memprof -mllvm -optimize-hot-cold-new \
// RUN:   -mllvm -memprof-ave-lifetime-cold-threshold=1 -S -emit-llvm %s -o - | FileCheck %s
//
// RUN: not profdata-heap export *.heapraw 2>&1 | FileCheck --check-prefix=USAGE %s
// USAGE: error: no format

#include "../Inputs/support.h"
#include <unistd.h>

static char *make(size_t Size) { return new char[Size]; }

// CHECK-LABEL: define {{.*}} @main(
int main() {
  // CHECK: call {{.*}} @_Znam12__hot_cold_t(i64 {{(noundef )?}}1001, i8 -128)
  touch(new char[1001], 100000);
  // CHECK: call {{.*}} @_Znam12__hot_cold_t(i64 {{(noundef )?}}1002, i8 1)
  touch(new char[1002], 1);
  // CHECK: call {{.*}} @_Znam12__hot_cold_t(i64 {{(noundef )?}}1003, i8 1)
  touch(make(1003), 1);
  // CHECK-NOT: 1004, i8 1)
  touch(make(1004), 100000);
  return usleep(1200000);
}
