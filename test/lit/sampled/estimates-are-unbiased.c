// Each bound is over six standard deviations of its estimate.
//
// RUN: %scratch && heap-clang -O2 -fheap-profile=sampled %s -o app -pthread
// RUN: env HEAPPROF_OPTIONS=sample_bytes=4096:sample_accesses=16:output=raw:quiet ./app
// RUN: %check-profile %s raw
// RUN: profdata-heap merge -o merged raw && %check-profile %s merged
// RUN: %check-profile %s --prefix=CHILDREN children

#include "../Inputs/support.h"
#include <heapprof/heapprof.h>
#include <pthread.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

// TOTALS: estimated, "sampled" in kinds

enum { Large = 1 << 20 };

static NOINLINE void write1(volatile char *Byte) { *Byte = 1; }

static void *writeBriefly(void *Block) {
  for (int I = 0; I < 100; ++I)
    write1(Block);
  return 0;
}

int main(void) {
  // A small object that is the only one of its call is not missed.
  // EXPECT: allocations == 1, accesses.total == 5000000
  touch(keep(malloc(40)), 5000000);

  // A fixed period would always meet the same phase of these two.
  // EXPECT: 0.85 < accesses.total / 2e7 < 1.15
  // EXPECT: abs(accesses.total - 2e7) < 6 * standard_errors.accesses < 4e6
  char *Even = keep(malloc(Large));
  // EXPECT: 0.85 < accesses.total / 2e7 < 1.15
  char *Odd = keep(malloc(Large));
  for (int Round = 0; Round < 20000000 / 512; ++Round) {
    for (int I = 0; I < OPAQUE(512); ++I)
      write1(Even);
    for (int I = 0; I < OPAQUE(512); ++I)
      write1(Odd);
  }

  // Both operands of a libc call have the same odds as other accesses.
  char *From = keep(malloc(Large)); // EXPECT: 0.85 < accesses.total / 6e7 < 1.15
  char *To = keep(malloc(Large));   // EXPECT: 0.85 < accesses.total / 6e7 < 1.15
  for (int I = 0; I < 20000000; ++I)
    memcpy(OPAQUE(To), From, OPAQUE(24));

  // A whole loop, or a long copy, is not left to chance.
  // EXPECT: accesses.total == 3000000 + 2 ** 20 / 8
  memset(touch(keep(malloc(Large)), 3000000), 0, OPAQUE(Large));

  // Loops of unknown length, long and short, tick in batches.
  char *Text = keep(calloc(Large, 1)); // EXPECT: 0.9 < accesses.total / 104e6 < 1.1
  memset(Text, 1, 200);
  for (int I = 0; I < 1000000; ++I)
    for (volatile char *At = Text + (I % 2 ? 194 : 0); *At; ++At)
      ;

  // The shorter a loop, the more it is left to chance.
  // EXPECT: 0.9 < accesses.total / 1e7 < 1.1, standard_errors.accesses < 2e5
  char *Rows = keep(malloc(Large));
  for (int I = 0; I < 100000; ++I)
    touch(Rows, OPAQUE(100));

  // Children do not share their parent's next burst.
  // CHILDREN-EXPECT: 0.6 < accesses.total / 2e6 < 1.4
  char *Inherited = keep(malloc(Large));
  for (int Child = 0; Child < 200; ++Child) {
    if (fork() == 0) {
      for (int I = 0; I < 10000; ++I)
        write1(Inherited);
      char Path[20];
      sprintf(Path, "children/%d", Child);
      heapprof_dump(Path);
      syscall(SYS_exit_group, 0);
    }
    wait(0);
  }

  // An object that `realloc` ends at once is temporary.
  for (int I = 0; I < OPAQUE(100000); ++I) {
    char *Old = keep(malloc(100)); // EXPECT: temporary == allocations
    free(keep(realloc(Old, 5000)));
  }

  // A thread that ends within its first burst is no more likely to be in one.
  char *Shared = keep(malloc(Large)); // EXPECT: 0.6 < accesses.total / 4e5 < 1.4
  for (int I = 0; I < 4000; ++I) {
    pthread_t Thread;
    pthread_create(&Thread, 0, writeBriefly, Shared);
    pthread_join(Thread, 0);
  }

  // Objects and accesses are both sampled.
  for (int I = 0; I < OPAQUE(8000000); ++I) {
    // EXPECT: 0.95 < allocations / 8e6 < 1.05, 0.8 < accesses.total / 16e6 < 1.2
    // EXPECT: abs(size.total - 512e6) < 6 * standard_errors.bytes < 12e6
    // EXPECT: abs(accesses.total - 16e6) < 6 * standard_errors.accesses < 4e6
    char *Small = keep(malloc(64));
    write1(Small);
    write1(Small + 63);
    free(Small);
  }
}
