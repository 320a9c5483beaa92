// The library stands in for a libc that has these, where the real one does not.
// RUN: %scratch && clang -O0 -shared -fPIC -DLIBC %s -o libnewer.so
// RUN: for mode in "" =detail; do rm -f *.heapraw; \
// RUN:   heap-clang -O1 -fno-builtin -fheap-profile$mode %s -lc ./libnewer.so -o app && ./app && \
// RUN:   %check-profile %s *.heapraw || exit 1; done

#ifdef LIBC
void gnu_get_libc_version(void) {}

unsigned long strlcpy(char *To, const char *From, unsigned long Size) {
  unsigned long Length = 0;
  for (; From[Length]; ++Length)
    if (Length + 1 < Size)
      *To++ = From[Length];
  if (Size)
    *To = 0;
  return Length;
}

unsigned long strlcat(char *To, const char *From, unsigned long Size) {
  unsigned long Old = 0;
  while (Old < Size && To[Old])
    ++Old;
  unsigned long Length = 0;
  for (char *End = To + Old; From[Length]; ++Length)
    if (Old + Length + 1 < Size)
      *End++ = From[Length], *End = 0;
  return Old + Length;
}
#else
#include "../Inputs/support.h"

size_t strlcpy(char *To, const char *From, size_t Size);
size_t strlcat(char *To, const char *From, size_t Size);

int main(void) {
  char *From = malloc(100); // EXPECT: accesses.total == 3 + 3 + 3
  char *Cut = malloc(8);    // EXPECT: accesses.total == 1
  char *Both = malloc(100); // EXPECT: accesses.total == 1 + 4
  REQUIRE(strlcpy(From, "twenty characters...", 100) == 20);
  REQUIRE(strlcpy(Cut, From, 8) == 20);
  REQUIRE(strlcpy(Both, "start", 100) == 5);
  REQUIRE(strlcat(Both, From, 100) == 25);
}
#endif
