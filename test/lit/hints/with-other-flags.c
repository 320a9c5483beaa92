// RUN: %scratch
// RUN: heap-clang -O2 -fheap-profile %s -o train && %train
//
// With PGO, in both of its steps.
// RUN: heap-clang -O2 -Werror -fheap-profile-use=app.heapdata -fprofile-generate=pgo %s -o app
// RUN: %spy ./app | FileCheck %s
// RUN: llvm-profdata merge pgo -o app.profdata
// RUN: heap-clang -O2 -Werror -fheap-profile-use=app.heapdata -fprofile-use=app.profdata %s -o app
// RUN: %spy ./app | FileCheck %s
//
// One run can give both profiles.
// RUN: rm -r *.heapraw pgo
// RUN: heap-clang -O2 -fheap-profile -fprofile-generate=pgo %s -o train && %train
// RUN: %check-profile %s app.heapdata
// RUN: llvm-profdata merge pgo -o app.profdata
// RUN: heap-clang -O2 -Werror -fheap-profile-use=app.heapdata -fprofile-use=app.profdata %s -o app
// RUN: %spy ./app | FileCheck %s
//
// A hinted build can be profiled again.
// RUN: rm *.heapraw
// RUN: heap-clang -O2 -fheap-profile -fheap-profile-use=app.heapdata %s -o again && %mark-start ./again
// RUN: %check-profile %s *.heapraw
//
// Builds are deterministic, and depend on the profile.
// RUN: heap-clang -O2 -fheap-profile-use=app.heapdata -MD -c %s -o a.o
// RUN: heap-clang -O2 -fheap-profile-use=app.heapdata -MD -c %s -o b.o
// RUN: cmp a.o b.o && grep app.heapdata a.d

#include "Inputs/classes.h"

static NOINLINE void *xmalloc(size_t Size) { return malloc(Size); }

int main(void) {
  // CHECK: 101: hot long-lived;
  HOT(xmalloc(101)); // EXPECT: accesses.total == 10**6, hotness == "hot", longevity == "long"
  // CHECK: 102: cold long-lived;
  COLD(xmalloc(102)); // EXPECT: accesses.total == 1, hotness == "cold", size.total == 102
  return linger();
}
