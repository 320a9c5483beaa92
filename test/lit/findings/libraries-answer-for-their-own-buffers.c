// RUN: %scratch
// RUN: clang -O1 -DLIBRARY -shared -fPIC %s -o libcodec.so
// RUN: heap-clang -O1 -fheap-profile %s ./libcodec.so -o app
// RUN: %{check} %s ./app

#include "../Inputs/support.h"
#include <string.h>

#ifdef LIBRARY
void encode(void) { free(touch(malloc(4096), 1)); }

void collect(void) {
  char *Text = NULL;
  for (int Size = 1; Size <= 5000; ++Size)
    Text = touch(realloc(Text, Size), 1);
  free(Text);
}

void *codec_malloc(size_t Size) { return keep(malloc(Size)); }
#else
void encode(void);
void collect(void);
void *codec_malloc(size_t Size);

static int compare(const void *A, const void *B) { return 0; }

int main(void) {
  static int Numbers[300];
  for (int I = 0; I < 5000; ++I) {
    encode(); // FINDING: churn: It is libcodec.so that allocates, not this line
    qsort(Numbers, 300, sizeof(int), compare); // FINDING: churn: in libc.so.6
    // These blocks are the caller's.
    free(touch(codec_malloc(32), 1)); // FINDING: never-overlapping: buffer of 32 B
    free(touch(strdup(OPAQUE("abc")), 1)); // FINDING: never-overlapping: buffer of 4 B
  }
  collect(); // FINDING: growth: It is libcodec.so that allocates
}
#endif
