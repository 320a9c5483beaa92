#include <stdio.h>
#include <stdlib.h>

static void *volatile Sink;

static void churn(int Count) {
  for (int I = 0; I < Count; ++I)
    free(Sink = malloc(100));
}

static void setUp(void) {
  free(Sink = malloc(1000));
  free(Sink = malloc(2000));
}

static void obsolete(void) { free(Sink = malloc(24)); }

int main(void) {
  setUp();
  churn(97);
  obsolete();
  return 0;
}
