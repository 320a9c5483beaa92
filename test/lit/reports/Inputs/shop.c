#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define APART __attribute__((noinline))

void *volatile Kept;

APART void *obtain(size_t Size) { return Kept = malloc(Size); }

APART void parseHeader(void) { free(obtain(1000)); }

APART void parseBody(void) {
  for (int I = 0; I < 100; ++I)
    free(obtain(I < 95 ? 20 : 420));
}

APART void parse(void) {
  parseHeader();
  parseBody();
}

APART void fillCache(void) { obtain(3000); }

APART void copyName(const char *Name) { Kept = strdup(Name); }

int main(void) {
  parse();
  fillCache();
  copyName("1234567");
  // This makes libc allocate a buffer that it never frees.
  static char Empty[1];
  return fwrite(Empty, 1, 1, stdout) != 1;
}
