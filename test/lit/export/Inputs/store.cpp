#include <stdio.h>
#include <stdlib.h>

#define APART __attribute__((noinline))

void *volatile Kept;

template <typename T> __attribute__((always_inline)) T *obtain(int Count) {
  return static_cast<T *>(Kept = malloc(Count * sizeof(T)));
}

APART void churn() {
  for (int I = 0; I < 100; ++I) {
    volatile long *Cell = obtain<long>(5);
    *Cell = I;
    free(Kept);
  }
}

APART void fillCache() {
  obtain<char>(3000);
  obtain<char>(2000);
}

APART void odd() asm("odd;</script> 12");
APART void odd() { Kept = malloc(1500); }

int main() {
  churn();
  fillCache();
  odd();
  // This makes libc allocate a buffer that it never frees.
  return puts("done") < 0;
}
