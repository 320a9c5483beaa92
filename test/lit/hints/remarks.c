// RUN: %scratch
// RUN: heap-clang -O2 -fheap-profile %s -o train && %train
// RUN: heap-clang -O2 -fheap-profile-use=app.heapdata -c %s 2>&1 | count 0
// RUN: heap-clang -O2 -fheap-profile-use=app.heapdata -c %s -fno-caret-diagnostics \
// RUN:   -Rpass=heap-profile -Rpass-missed=heap-profile 2> remarks.txt
// RUN: sort -t: -k2n remarks.txt | FileCheck --implicit-check-not=remark: %s

#include "Inputs/classes.h"

static void *xmalloc(size_t Size) {
  // CHECK: remarks.c:[[#@LINE+1]]:10: remark: hinted {{.*}}, by its callers
  return malloc(Size);
}

int main(int Argc, char **Argv) {
  // CHECK: remarks.c:[[#@LINE+1]]:{{.*}} remark: hinted hot long-lived, on pages of its own: {{.*}}accesses
  HOT(malloc(100));
  // CHECK: remarks.c:[[#@LINE+1]]:{{.*}} remark: hinted cold long-lived:
  COLD(xmalloc(100));
  // CHECK: remarks.c:[[#@LINE+1]]:{{.*}} remark: hinted short-lived:
  BRIEF(xmalloc(100));
  // CHECK: remarks.c:[[#@LINE+1]]:{{.*}} remark: not hinted: it is not in the profile
  COLD(Argc > 1 ? malloc(100) : Argv);
  return linger();
}
