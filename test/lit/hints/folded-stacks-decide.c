// The callers of a recursion decide, though the profile has its stacks folded, or
// has only their two ends.
// RUN: %scratch
// RUN: heap-clang -O2 -fheap-profile %s -o train
// DEFINE: %{hint} = profdata-heap merge -o app.heapdata app.heapraw && rm app.heapraw && \
// DEFINE:   heap-clang -O2 -Werror -fheap-profile-use=app.heapdata %s -o app
//
// RUN: export HEAPPROF_OPTIONS=output=app.heapraw:fold_after=8 && %mark-start ./train
// RUN: %check-profile --prefix=FOLDED %s app.heapraw && %{hint}
// RUN: %spy ./app | FileCheck --match-full-lines %s
//
// RUN: export HEAPPROF_OPTIONS=output=app.heapraw:fold_after=1 && %mark-start ./train
// RUN: %check-profile --prefix=SHORT %s app.heapraw && %{hint}
// RUN: %spy ./app | FileCheck --match-full-lines %s

#include "Inputs/classes.h"

static NOINLINE void repeat(int Depth) {
  if (Depth == 0)
    free(keep(malloc(1)));
  else
    repeat(Depth - 1);
  keep(NULL);
}

static NOINLINE void *xmalloc(size_t Size) { return keep(malloc(Size)); }

static NOINLINE void *descend(size_t Size, unsigned Path) {
  if (Path == 1)
    return keep(xmalloc(Size));
  if (Path % 2 == 0)
    return keep((char *)descend(Size, Path / 2) + OPAQUE(0));
  return keep(descend(Size, OPAQUE(Path) / 2));
}

int main(void) {
  // Each of these makes a context for a recursive stack.
#pragma unroll
  for (int Time = 0; Time < 8; ++Time)
    repeat(OPAQUE(2));

  // FOLDED-EXPECT: recursion_folded, functions[:5] == ["xmalloc"] + ["descend"] * 3 + ["main"]
  // SHORT-EXPECT: recursion_folded, functions[:2] == ["xmalloc", "main"]
  HOT(descend(101, OPAQUE(0x5a)));  // CHECK: 101: hot long-lived;
  COLD(descend(102, OPAQUE(0x5a))); // CHECK-NEXT: 102: cold long-lived;
  return linger();
}
