// The program passes its own checks with and without the profiler.
// RUN: %scratch
// RUN: clang -O1 -fno-builtin %s -o plain && ./plain > plain.txt
// RUN: heap-clang -O1 -fno-builtin -fheap-profile %s -o app && ./app > app.txt
// RUN: diff plain.txt app.txt
// RUN: %check-profile %s *.heapraw

#define _GNU_SOURCE
#include "../Inputs/support.h"
#include <errno.h>
#include <malloc.h>
#include <stdint.h>
#include <string.h>

#define FAILS(Call) (errno = 0, REQUIRE(!(Call)), REQUIRE(errno == ENOMEM))
#define ALIGNED(Block, To) REQUIRE((Block) && (uintptr_t)(Block) % (To) == 0)

int main(void) {
#ifdef __aarch64__
  // Under qemu-user the break cannot grow, so making the heap sets errno.
  free(keep(malloc(1)));
#endif
  errno = EDOM;
  char *Zeros = calloc(10, 30); // EXPECT: size.total == 300, accesses.total == 1
  REQUIRE(((volatile char *)Zeros)[299] == 0);
  free(Zeros);
  free(NULL);
  REQUIRE(errno == EDOM);

  FAILS(malloc(SIZE_MAX)); // EXPECT-ALL: not contexts
  FAILS(malloc(SIZE_MAX - 8));
  FAILS(calloc(SIZE_MAX / 2, 3));
  FAILS(aligned_alloc(64, SIZE_MAX - 63));

  // A failed realloc changes nothing. One that succeeds starts a new object.
  // EXPECT: allocations == 1, accesses.total == 5, leaked_objects == 0
  char *Grown = touch(malloc(40), 2);
  FAILS(realloc(Grown, SIZE_MAX / 2));
  FAILS(reallocarray(Grown, SIZE_MAX / 2, 3));
  touch(Grown, 3);
  Grown = touch(realloc(Grown, 39), 7); // EXPECT: size.total == 39, accesses.total == 7
  Grown = reallocarray(Grown, 1000, 1000); // EXPECT: size.total == 10**6, accesses.total == 1
  REQUIRE(*(volatile char *)Grown == 1);
  REQUIRE(!realloc(Grown, 0)); // EXPECT-ALL: not contexts
  free(realloc(NULL, 5));      // EXPECT: size.total == 5

  void *Block = &Block;
  REQUIRE(posix_memalign(&Block, 24, 8) == EINVAL && Block == &Block);
  REQUIRE(posix_memalign(&Block, 64, SIZE_MAX) == ENOMEM && Block == &Block);
  REQUIRE(posix_memalign(&Block, 256, 10) == 0); // EXPECT: size.total == 10
  ALIGNED(Block, 256);
  Block = aligned_alloc(1 << 16, 1 << 16); // EXPECT: size.total == 2**16
  ALIGNED(Block, 1 << 16);
  Block = memalign(128, 3); // EXPECT: size.total == 3, functions[0] == "main"
  ALIGNED(Block, 128);
  Block = valloc(5); // EXPECT: size.total == 5
  ALIGNED(Block, 4096);
  Block = pvalloc(5); // EXPECT: size.total == 4096
  ALIGNED(Block, 4096);

  // The slack is the program's to use, and starts with no counts.
  free(touch((char *)malloc(24) + 23, 9) - 23);
  char *Small = malloc(1); // EXPECT: size.total == 1, accesses.total == 6
  const size_t Usable = malloc_usable_size(Small);
  touch(Small + Usable - 1, 6);
  free(Small);
  printf("%zu %zu\n", Usable, malloc_usable_size(NULL));
}
