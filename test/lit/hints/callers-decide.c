// RUN: %scratch
// RUN: heap-clang -O2 -fheap-profile %s -o train && %train
//
// The hints are the same at every level, and with link-time optimization.
// RUN: for flags in -O0 -O1 -O3 -Os '-O2 -flto' '-O2 -flto=thin' '-O2 -no-pie %if x86_64 %{ -masm=intel %}'; do \
// RUN:   heap-clang $flags -Werror -fheap-profile-use=app.heapdata %s -o app && \
// RUN:   %spy ./app more | FileCheck --match-full-lines %s || exit 1; done

#include "Inputs/classes.h"
#include <string.h>

static void *inlined(size_t Size) { return malloc(Size); }
static NOINLINE void *xmalloc(size_t Size) { return malloc(Size); }
static void *(*volatile Indirect)(size_t) = xmalloc;

static NOINLINE void *recursive(size_t Size, int Depth) {
  return Depth == 0 ? xmalloc(Size) : keep(recursive(Size, Depth - 1));
}

struct Pair {
  void *Key, *Value;
};
static NOINLINE struct Pair makePair(size_t Size) {
  void *Key = xmalloc(Size);
  return (struct Pair){Key, xmalloc(Size + 1)};
}

static NOINLINE void *zeroed(size_t Size) { return memset(malloc(Size), 0, Size); }

static const char *text(size_t Size) {
  static char Letters[200];
  memset(Letters, 0, sizeof Letters);
  return memset(Letters, 'x', Size - 1);
}

int main(int Argc, char **Argv) {
  HOT(inlined(101));   // CHECK: 101: hot long-lived;
  COLD(inlined(102));  // CHECK-NEXT: 102: cold long-lived;
  HOT(xmalloc(103));   // CHECK-NEXT: 103: hot long-lived;
  BRIEF(xmalloc(104)); // CHECK-NEXT: 104: short-lived;
  HOT(Indirect(105));  // CHECK-NEXT: 105: hot long-lived;
  COLD(Indirect(106)); // CHECK-NEXT: 106: cold long-lived;

  // The hinted run recurses deeper than the profiled one did.
  TIMES(3) {
    HOT(recursive(107, Time * Argc * Argc));  // CHECK-NEXT: 107: hot long-lived;
    COLD(recursive(108, Time * Argc * Argc)); // CHECK-NEXT: 108: cold long-lived;
  }

  // Neither the caller nor the callee decides alone.
  struct Pair Users = makePair(110), Logs = makePair(112);
  HOT(Users.Key);    // CHECK-NEXT: 110: hot long-lived;
  COLD(Users.Value); // CHECK-NEXT: 111: cold long-lived;
  COLD(Logs.Key);    // CHECK-NEXT: 112: cold long-lived;
  HOT(Logs.Value);   // CHECK-NEXT: 113: hot long-lived;

  HOT(zeroed(114));        // CHECK-NEXT: 114: hot long-lived;
  COLD(zeroed(115));       // CHECK-NEXT: 115: cold long-lived;
  HOT(strdup(text(116)));  // CHECK-NEXT: 116: hot long-lived;
  COLD(strdup(text(117))); // CHECK-NEXT: 117: cold long-lived;

  // The profile knows nothing of this one.
  if (Argc > 1)
    COLD(xmalloc(118)); // CHECK-NEXT: 118: unhinted;
  return linger();
}
