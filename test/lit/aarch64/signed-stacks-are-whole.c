// Return addresses are signed, with either key and by either compiler.
// REQUIRES: aarch64
// RUN: %scratch
// RUN: gcc -O2 -g -mbranch-protection=standard -fPIC -shared -DLIBRARY %s -o libgcc.so
// RUN: heap-clang -O2 -fheap-profile=sampled -mbranch-protection=pac-ret+leaf+b-key+bti \
// RUN:   -fomit-frame-pointer -fPIC -shared -DLIBRARY %s -o libclang.so
// RUN: for library in gcc clang; do \
// RUN:   heap-clang -O2 -fheap-profile -mbranch-protection=standard %s ./lib$library.so -o app && \
// RUN:   rm -f *.heapraw && ./app && %check-profile %s *.heapraw || exit 1; done
//
// Neither the runtime nor the placement layer costs a program its protection.
// RUN: for archive in %libraries/*.a; do \
// RUN:   ld.lld -r -z bti-report=error --whole-archive $archive -o /dev/null || exit 1; done
// RUN: llvm-readelf -r %libraries/*.a | not grep "GOT.*__aarch64_"

#include "../Inputs/support.h"

void *through(void *(*Function)(void), int Size);

#ifdef LIBRARY
static NOINLINE void *withLargeFrame(void *(*Function)(void)) {
  char Buffer[300000];
  keep(Buffer);
  return keep(Function());
}

void *through(void *(*Function)(void), int Size) {
  char Buffer[Size];
  keep(Buffer);
  return keep(withLargeFrame(Function));
}
#else
static NOINLINE void *allocate(void) {
  // EXPECT-ALL: sorted(c.allocations for c in contexts) == [1000, 2000]
  // EXPECT-EACH: functions[1:4] == ["withLargeFrame", "through", "main"], not truncated
  return keep(malloc(8));
}

int main(void) {
  // These differ only in one signed word of the stack.
  for (int I = 0; I < OPAQUE(1000); ++I) {
    free(through(allocate, 16));
    for (int J = 0; J < OPAQUE(2); ++J)
      free(through(allocate, 16));
  }
}
#endif
