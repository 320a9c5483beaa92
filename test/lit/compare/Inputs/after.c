#include <stdio.h>
#include <stdlib.h>

static void *volatile Sink;

static void setUp(void) {
  free(Sink = malloc(5000));
  free(Sink = malloc(1000));
  free(Sink = malloc(2000));
}

static void churn(int Count) {
  // A line that moves the others.
  for (int I = 0; I < Count; ++I)
    free(Sink = malloc(100));
}

static void forget(void) { Sink = malloc(8); }

int main(void) {
  forget();
  setUp();
  churn(106);
  return 0;
}
