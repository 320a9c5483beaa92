// The announcements are all that types change in the optimized code.
//
// REQUIRES: llvm-22
// RUN: heap-clang -fheap-profile=detail -O2 -S -emit-llvm %s -o %t.ll
// RUN: FileCheck %s < %t.ll --implicit-check-not=heapprof-type \
// RUN:   --implicit-check-not=alloc_token
// RUN: heap-clang -fheap-profile -O2 -S -emit-llvm %s -o - \
// RUN:   | FileCheck %s --check-prefix=PLAIN --implicit-check-not=__heapprof_type

#include <stdlib.h>
#include <string.h>

#ifdef __SANITIZE_ALLOC_TOKEN__
#error "the program must not take the sanitizer to be on"
#endif

struct Node { struct Node *next; int key; };

// CHECK: [[NODE:@__heapprof_type\.[0-9a-f]+]] = linkonce_odr hidden constant
// CHECK-SAME: \22name\22:\22next\22,\22type\22:\22Node *\22
// CHECK-NOT: linkonce_odr hidden constant

// CHECK-LABEL: @elided(
// CHECK-NOT: call
// CHECK: ret i32 %
// PLAIN: @elided(
int elided(int Key) {
  struct Node *N = malloc(sizeof *N);
  N->key = Key;
  Key = N->key;
  free(N);
  return Key;
}

// CHECK-LABEL: @zeroed(
// CHECK: [[P:%.*]] = {{.*}}call {{.*}}@calloc(
// CHECK: call void @__heapprof_type_v2(ptr [[P]], ptr [[NODE]])
// CHECK-NOT: call
// CHECK: ret ptr
struct Node *zeroed(void) {
  struct Node *N = malloc(sizeof *N);
  memset(N, 0, sizeof *N);
  return N;
}

// CHECK-LABEL: @once(
// CHECK: call void @__heapprof_type_v2(ptr %{{.*}}, ptr [[NODE]])
// CHECK-NOT: call
// CHECK: ret ptr
struct Node *once(void) { return malloc(sizeof(struct Node)); }
