#include <stdlib.h>

void *volatile Sink;

static inline __attribute__((always_inline)) void *makeNode(void) {
  return malloc(24);
}

__attribute__((noinline)) static void build(void) { Sink = makeNode(); }

int main(void) {
  build();
  return 0;
}
