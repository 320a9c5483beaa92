// Calls are found by their place in the source, so a profile serves builds for both processors.
//
// RUN: %scratch
// RUN: heap-clang -O2 -fheap-profile %s -o train && %train
// DEFINE: %{cc} = heap-clang -O2 -Werror -fheap-profile-use=app.heapdata -Rpass=heap-profile -S %s
// RUN: %{cc} --target=x86_64-linux-gnu 2> x86_64.txt
// RUN: %{cc} --target=aarch64-linux-gnu -o aarch64.s 2> aarch64.txt
// RUN: diff x86_64.txt aarch64.txt && FileCheck %s < aarch64.txt
// RUN: FileCheck %s --check-prefix=AARCH64 < aarch64.s

#include "Inputs/classes.h"

static NOINLINE void *xmalloc(size_t Size) { return malloc(Size); }

// The thread pointer is read again after the call, which may return on another thread.
// AARCH64:     adrp {{.+}}, :gottprel:__heapprof_hint_v1
// AARCH64:     mrs {{.+}}, TPIDR_EL0
// AARCH64:     bl xmalloc
// AARCH64-NOT: str w
// AARCH64:     mrs [[THREAD:x[0-9]+]], TPIDR_EL0
// AARCH64:     str w{{[0-9]+}}, {{\[}}[[THREAD]],
int main(void) {
  HOT(xmalloc(100));  // CHECK-DAG: hinted hot
  COLD(xmalloc(100)); // CHECK-DAG: hinted cold
  return linger();
}
