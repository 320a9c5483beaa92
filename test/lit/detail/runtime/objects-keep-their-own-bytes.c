// RUN: %scratch && heap-clang -O1 -fheap-profile=detail %s -o app -pthread && ./app
// RUN: %check-profile %s *.heapraw

#include "../../Inputs/support.h"
#include <heapprof/heapprof.h>
#include <malloc.h>
#include <pthread.h>
#include <stdint.h>
#include <sys/wait.h>
#include <unistd.h>

static void *hammer(void *Byte) { return touch(Byte, 1000000); }

int main(void) {
  touch(malloc(8), 500);
  heapprof_reset();

  // The second gets the first one's address, but not its counts.
  free(touch(malloc(24), 100000)); // EXPECT: detail.bytes_written == 100000, detail.bytes_touched == 1
  free(keep(malloc(24)));          // EXPECT: detail.bytes_written == 0, detail.bytes_touched == 0

  char *Roomy = keep(malloc(17)); // EXPECT: detail.bytes_written == 9, accesses.total == 9
  free(touch(Roomy + malloc_usable_size(Roomy) - 1, 9) ? Roomy : 0);

  // A dump and a failed realloc change nothing.
  char *Old = touch(malloc(40), 300); // EXPECT: detail.bytes_written == 500, detail.bytes_touched == 1
  heapprof_dump("/dev/null");
  REQUIRE(!keep(realloc(Old, OPAQUE(SIZE_MAX / 2))));
  touch(Old, 200);
  char *New = keep(realloc(Old, 30)); // EXPECT: detail.bytes_written == 7, accesses.total == 7
  touch(New + 29, 7);

  // EXPECT: detail.bytes_written == 1003, detail.bytes_touched == 3
  char *Huge = keep(malloc(5L << 30));
  touch(Huge, 1);
  touch(Huge + (3L << 30) + 5, 1000);
  touch(Huge + (5L << 30) - 1, 2);
  free(Huge);

  char *Shared = keep(malloc(16)); // EXPECT: detail.bytes_written == 3000000, detail.bytes_touched == 1
  pthread_t Threads[3];
  for (int I = 0; I < 3; ++I)
    pthread_create(&Threads[I], 0, hammer, Shared);
  for (int I = 0; I < 3; ++I)
    pthread_join(Threads[I], 0);

  char *Inherited = touch(malloc(16), 200); // EXPECT: detail.bytes_written == 500, detail.bytes_touched == 1
  if (fork() == 0)
    free(touch(Inherited, 300));
  else
    wait(0);
}
