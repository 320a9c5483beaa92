// RUN: %scratch
// RUN: heap-clang -O1 -fno-builtin -fheap-profile %s -o app && ./app
// RUN: %check-profile %s *.app.*.heapraw
// RUN: heap-clang -O2 -fheap-profile %s -o builtin && ./builtin
// RUN: %check-profile %s *.builtin.*.heapraw

#define _GNU_SOURCE
#include "../Inputs/support.h"
#include <string.h>
#include <strings.h>
#include <wchar.h>

// 40 letters: 6 words with the terminator.
#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMN"
#define N(Value) OPAQUE((size_t)(Value))
#define S(String) OPAQUE((const char *)(String))

// A block that holds String, and has no counts.
__attribute__((disable_sanitizer_instrumentation, noinline)) static void *
holding(const void *String, size_t Size) {
  volatile char *Block = calloc(1, 256);
  for (size_t I = 0; I < Size; ++I)
    Block[I] = ((const char *)String)[I];
  return keep((void *)Block);
}
#define HOLDING(String) holding(String, sizeof String)
#define TEXT ((char *)HOLDING(LETTERS))

void *__memcpy_chk(void *, const void *, size_t, size_t);
char *__strcpy_chk(char *, const char *, size_t);

int main(void) {
  char Stack[256] = LETTERS;
  OPAQUE(Stack);

  memcpy(TEXT, Stack, N(17));             // EXPECT: accesses.total == 3
  memcpy(Stack + 100, TEXT, N(16));       // EXPECT: accesses.total == 2
  memcpy(TEXT, Stack, N(0));              // EXPECT: accesses.total == 0
  memmove(TEXT, Stack, N(65));            // EXPECT: accesses.total == 9
  keep(mempcpy(TEXT, Stack, N(9)));       // EXPECT: accesses.total == 2
  memset(TEXT, 1, N(200));                // EXPECT: accesses.total == 25
  explicit_bzero(TEXT, N(24));            // EXPECT: accesses.total == 3
  __memcpy_chk(TEXT, Stack, N(32), N(256)); // EXPECT: accesses.total == 4
  memccpy(Stack + 100, TEXT, 'j', N(40)); // EXPECT: accesses.total == 2
  REQUIRE(memcmp(TEXT, S("-" LETTERS), N(33)) > 0); // EXPECT: accesses.total == 5
  REQUIRE(memchr(TEXT, 'i', N(200)));     // EXPECT: accesses.total == 2
  REQUIRE(!memchr(TEXT, '!', N(200)));    // EXPECT: accesses.total == 25
  REQUIRE(memrchr(TEXT, 'G', N(40)));     // EXPECT: accesses.total == 1
  REQUIRE(memmem(TEXT, N(40), S("pq"), 2)); // EXPECT: accesses.total == 3

  REQUIRE(strlen(TEXT) == 40);            // EXPECT: accesses.total == 6
  REQUIRE(strnlen(TEXT, N(16)) == 16);    // EXPECT: accesses.total == 2
  strcpy(TEXT, S("12345678"));            // EXPECT: accesses.total == 2
  __strcpy_chk(TEXT, S("1234567"), N(256)); // EXPECT: accesses.total == 1
  strncpy(TEXT, S("1"), N(100));          // EXPECT: accesses.total == 13
  strncpy(Stack + 100, TEXT, N(100));     // EXPECT: accesses.total == 6
  strcat(TEXT, S("12345678"));            // EXPECT: accesses.total == 7
  REQUIRE(strcmp(TEXT, Stack) == 0);      // EXPECT: accesses.total == 6
  REQUIRE(strcmp(TEXT, S("abcdefgh!")) > 0); // EXPECT: accesses.total == 2
  REQUIRE(strncmp(TEXT, Stack, N(24)) == 0); // EXPECT: accesses.total == 3
  REQUIRE(strcasecmp(TEXT, S("ABCDEFGHIJ")) > 0); // EXPECT: accesses.total == 2
  REQUIRE(strchr(TEXT, 'h'));             // EXPECT: accesses.total == 1
  REQUIRE(!strchr(TEXT, '!'));            // EXPECT: accesses.total == 6
  REQUIRE(strrchr(TEXT, 'a'));            // EXPECT: accesses.total == 6
  REQUIRE(strstr(TEXT, S("ghi")));        // EXPECT: accesses.total == 2
  REQUIRE(strcspn(TEXT, S("qz")) == 16);  // EXPECT: accesses.total == 3
  REQUIRE(strpbrk(TEXT, S("zp")));        // EXPECT: accesses.total == 2
  REQUIRE(wcslen(HOLDING(L"abcde")) == 5); // EXPECT: accesses.total == 3

  // "a" to "j", then "k" to the terminator.
  REQUIRE(strtok(TEXT, S("j")));          // EXPECT: accesses.total == 2 + 4
  REQUIRE(strtok(NULL, S("!")));

  keep(strdup(S(LETTERS)));        // EXPECT: size.total == 41, accesses.total == 6
  keep(strndup(S(LETTERS), N(8))); // EXPECT: size.total == 9, accesses.total == 2
  snprintf(TEXT, N(20), "%s.", Stack); // EXPECT: accesses.total == 3
  sprintf(TEXT, "%08d", OPAQUE(1));    // EXPECT: accesses.total == 2

  // Too many for a counter.
  memset(keep(malloc(1 << 24)), 1, N(1 << 24)); // EXPECT: accesses.total == 2**21
  OPAQUE(Stack);
}
