// RUN: %scratch
// RUN: %{cc} -O0 %s && %{run}
// RUN: %{cc} -O1 -fheap-profile-update=atomic %s && %{run}
// RUN: %{cc} -O2 -static %s && %{run}
// RUN: %{cc} -O2 -flto %s && %{run}
// RUN: %{cc} -O3 %native -flto=thin %s && %{run}
// RUN: %{cc} -Os %if x86_64 %{ -mno-sse2 -masm=intel %} %else %{ -mbranch-protection=standard %} %s && %{run}
// RUN: %{cc} -O2 -fno-integrated-as -gdwarf-4 %large-model %s && %{run}

#include "opaque.h"
#include <stdlib.h>
#include <string.h>

// Enough for each count to spill several times.
#define OFTEN for (int Turn = 0; Turn < 1000; ++Turn)
#define AT(Type, Block, Offset) (*(volatile Type *)((Block) + (Offset)))

typedef int Vector __attribute__((vector_size(16), aligned(1)));
typedef long Unaligned __attribute__((aligned(1)));

static void *(*volatile Allocate)(size_t, size_t) = calloc;

static void scalars(void) {
  // EXPECT: accesses.total == 5000, detail.coverage.plain_accesses == 0
  // EXPECT: detail.bytes_read == 17000, detail.bytes_written == 6000
  // EXPECT: detail.bytes_touched == 15
  // EXPECT: [(o.size, o.reads, o.writes) for o in detail.offsets] == [(1, 1000, 0), (1, 0, 0), (6, 0, 1000), (8, 2000, 0), (16, 0, 0)]
  char *Fields = Allocate(1, 32);
  OFTEN {
    AT(short, Fields, 2) = AT(char, Fields, 0);
    AT(int, Fields, 4) = AT(long, Fields, 8) + AT(long, Fields, 8);
  }

  // EXPECT: accesses.total == 2000
  // EXPECT: [(o.size, o.reads) for o in detail.offsets] == [(3, 0), (3, 1000), (5, 2000), (3, 1000), (2, 0)]
  char *Overlapping = Allocate(1, 16);
  OFTEN AT(Unaligned, Overlapping, 3), AT(Unaligned, Overlapping, 6);

  // An x87 number has 10 bytes, and that of AArch64 has 16.
  // EXPECT: accesses.total == 1000, detail.bytes_written == {"x86_64": 10000, "aarch64": 16000}[processor]
  char *Extended = Allocate(1, 16);
  OFTEN AT(long double, Extended, 0) = 1;

  // EXPECT: accesses.total == 8000, detail.bytes_touched == 32
  // EXPECT: detail.bytes_read == 16000, detail.bytes_written == 16000
  char *Lanes = Allocate(1, 40);
  OFTEN AT(Vector, Lanes, 17) = AT(Vector, Lanes, 1);
}

// One addition cannot hold all that a single block does to a byte.
static void repeated(void) {
#define TIMES_4(X) X, X, X, X
  // EXPECT: accesses.total == 256000, detail.bytes_read == 2 * 256000
  char *Same = Allocate(1, 2);
  OFTEN TIMES_4(TIMES_4(TIMES_4(TIMES_4(AT(short, Same, 0)))));
}

static void blocks(void) {
  // EXPECT: accesses.total == 1000 * (3 + 16), detail.bytes_read == 0
  // EXPECT: [(o.size, o.writes) for o in detail.offsets] == [(1, 1000), (23, 2000), (103, 1000), (1, 0)]
  char *To = Allocate(1, 128);
  // EXPECT: accesses.total == 1000 * (3 + 25), detail.bytes_written == 0
  // EXPECT: detail.bytes_read == 1000 * (23 + 200), detail.bytes_touched == 200
  char *From = Allocate(1, 256);
  char Local[200];
  OFTEN {
    memset(OPAQUE(To), 0, 127);
    memmove(OPAQUE(To) + 1, From, 23);
    __builtin_memcpy_inline(OPAQUE(Local + 0), From, 200);
  }
}

static void atomics(void) {
  // EXPECT: accesses.total == 1000
  // EXPECT: detail.bytes_read == 4000, detail.bytes_written == 4000
  int *Added = Allocate(1, 4);
  OFTEN __atomic_fetch_add(Added, OPAQUE(1), __ATOMIC_SEQ_CST);

  // Only one exchange in four succeeds.
  // EXPECT: accesses.total == 1000
  // EXPECT: detail.bytes_read == 4000, detail.bytes_written == 1000
  int *Exchanged = Allocate(1, 4);
  OFTEN __sync_val_compare_and_swap(Exchanged, OPAQUE(Turn % 4), 0);
}

int main(void) {
  scalars();
  repeated();
  blocks();
  atomics();
}
