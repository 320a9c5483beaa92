// RUN: %scratch
// RUN: heap-clang -O0 -fheap-profile %s && %{run}
// RUN: heap-clang -O2 -fheap-profile %s && %{run}
// RUN: heap-clang -Oz -fheap-profile %s && %{run}
// RUN: heap-clang -O2 %native -fheap-profile %s && %{run}
// RUN: heap-clang -O2 -fno-builtin -fheap-profile %s && %{run}
// RUN: heap-clang -O2 -D_FORTIFY_SOURCE=2 -fheap-profile %s && %{run}

#define _GNU_SOURCE
#include "Inputs/opaque.h"
#include <assert.h>
#include <stdlib.h>
#include <string.h>

#define BLOCK() OPAQUE((char *)calloc(1, 1024))

// Lengths on both sides of each limit on inline code: 2 + 3 + 4 + 5 + 16 + 17 +
// 32 + 125 = 204 accesses.
#define EACH_LENGTH(Do)                                                        \
  Do(9), Do(23), Do(32), Do(33), Do(128), Do(129), Do(256), Do(OPAQUE(1000))

struct Large {
  long Fields[40];
};

NOINLINE long byValue(struct Large Copy) { return OPAQUE(&Copy)->Fields[3]; }

static void movesKeepTheirMeaning(void) {
  char *Text = OPAQUE(strdup("0123456789abcdefghijklmnopqrstuvwxyz"));
  memmove(Text + 2, Text, 21);
  memmove(OPAQUE(Text) + 24, Text + 25, 7);
  assert(!strcmp(Text, "010123456789abcdefghijknpqrstuvvwxyz"));
  assert(memcmp(OPAQUE(Text), "010123456789abc", 15) == 0);
  assert(memcmp(OPAQUE(Text), "010123456789abd", 15) != 0);
  assert(memcmp(OPAQUE(Text), "110123456789abc", 15) != 0);
}

int main(void) {
  char *Filled = BLOCK(); // EXPECT: accesses.total == 204
#define FILL(N) memset(OPAQUE(Filled), 1, N)
  EACH_LENGTH(FILL);

  char *To = BLOCK();   // EXPECT: accesses.total == 3 * 204
  char *From = BLOCK(); // EXPECT: accesses.total == 3 * 204
#define COPY(N) memcpy(OPAQUE(To), OPAQUE(From), N)
#define MOVE(N) memmove(OPAQUE(To), OPAQUE(From), N)
#define APPEND(N) OPAQUE(mempcpy(OPAQUE(To), OPAQUE(From), N))
  EACH_LENGTH(COPY), EACH_LENGTH(MOVE), EACH_LENGTH(APPEND);

  char *Left = BLOCK();  // EXPECT: accesses.total == 2 * 204
  char *Right = BLOCK(); // EXPECT: accesses.total == 2 * 204
#define EQUAL(N) OPAQUE((int)!memcmp(OPAQUE(Left), OPAQUE(Right), N))
#define ORDER(N) OPAQUE(memcmp(OPAQUE(Left), OPAQUE(Right), N))
  EACH_LENGTH(EQUAL), EACH_LENGTH(ORDER);

  char *Empty = BLOCK(); // EXPECT: accesses.total == 0
  memset(Empty, 0, OPAQUE(0));

  char *Argument = BLOCK(); // EXPECT: accesses.total == 40
  OPAQUE(byValue(*(struct Large *)Argument));

  movesKeepTheirMeaning();
}
