// REQUIRES: aarch64, emulated
// DEFINE: %{for-x86} = heap-clang --target=x86_64-linux-gnu
// RUN: %scratch
// RUN: heap-clang -O2 -fheap-profile -mbranch-protection=standard %s -o arm
// RUN: %{for-x86} -O2 -fheap-profile %s -o x86
// RUN: env HEAPPROF_OPTIONS=output=arm.heapraw ./arm
// RUN: env HEAPPROF_OPTIONS=output=x86.heapraw ./x86
//
// As with any two builds, a merge keeps the contexts of each.
// RUN: profdata-heap merge -o both.heapdata arm.heapraw x86.heapraw
// RUN: %check-profile %s both.heapdata
//
// Each gives hints to a build for the other.
// RUN: for each in arm x86; do profdata-heap merge -o $each.heapdata $each.heapraw; done
// RUN: %{for-x86} -O2 -Werror -fheap-profile-use=arm.heapdata %s -o hinted-x86
// RUN: heap-clang -O2 -Werror -fheap-profile-use=x86.heapdata %s -o hinted-arm
// RUN: env HEAPPROF_HINTS=stats ./hinted-x86 2>&1 | FileCheck %s
// RUN: env HEAPPROF_HINTS=stats ./hinted-arm 2>&1 | FileCheck %s
// CHECK: hot{{.*}} 1 24{{$}}
//
// Without DWARF, names come from the symbols, but not from those that mark code
// and data.
// RUN: llvm-objcopy --strip-debug --keep-symbol='$x' --keep-symbol='$d' arm
// RUN: llvm-nm --special-syms arm | grep -F ' $x'
// RUN: profdata-heap export --format=folded --cost=bytes arm.heapraw | FileCheck %s -check-prefix=BARE
// BARE: main;outer 64{{$}}

#include "../hints/Inputs/classes.h"

static inline __attribute__((always_inline)) void *inner(size_t Size) { return malloc(Size); }
static NOINLINE void *outer(size_t Size) { return keep(inner(Size)); }

int main(void) {
  // TOTALS: [c.functions[:3] for c in contexts] == [["inner", "outer", "main"]] * 4
  // EXPECT-ALL: [c.accesses.total for c in contexts] == [10**6, 10**6]
  HOT(outer(24));
  // EXPECT-ALL: [c.accesses.total for c in contexts] == [1, 1]
  COLD(outer(40));
}
