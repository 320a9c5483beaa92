// Both builds get the same flags. The hinted one still folds what is identical.
//
// DEFINE: %{flags} =
// DEFINE: %{loop} = rm -f *.heapraw && \
// DEFINE:   heap-clang -O2 -ffunction-sections %{flags} -fheap-profile %s -o train && %train && \
// DEFINE:   heap-clang -O2 -ffunction-sections %{flags} -fheap-profile-use=app.heapdata %s -o app 2>err && \
// DEFINE:   count 0 <err && %spy ./app | FileCheck %s
// RUN: %scratch
// REDEFINE: %{flags} = -fuse-ld=lld -Wl,--icf=all
// RUN: %{loop}
// RUN: llvm-nm app | grep ' T twin' | cut -d' ' -f1 | uniq | count 1
// REDEFINE: %{flags} = -fuse-ld=gold -Wl,--icf=all
// RUN: %{loop}
// REDEFINE: %{flags} = -flto=thin -Wl,--icf=safe
// RUN: %{loop}
// REDEFINE: %{flags} = -fuse-ld=lld -fbasic-block-sections=all
// RUN: %if x86_64 %{ %{loop} %}

#include "Inputs/classes.h"

NOINLINE void *first(size_t Size) { return malloc(Size); }
NOINLINE void *second(size_t Size) { return malloc(Size); }

int twinA(int X) { return X * 7; }
int twinB(int X) { return X * 7; }

int main(void) {
  // CHECK: 101: hot long-lived;
  HOT(first(101));
  // CHECK: 102: cold long-lived;
  COLD(second(102));
  return linger();
}
