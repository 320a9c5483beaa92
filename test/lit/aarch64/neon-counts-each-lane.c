// REQUIRES: aarch64
// RUN: %scratch
// DEFINE: %{cc} = heap-clang -I%S/../counting/Inputs %s
// DEFINE: %{check} = rm -f *.heapraw && ./a.out && %check-profile %s *.heapraw
// RUN: %{cc} -O0 -fheap-profile && %{check}
// RUN: %{cc} -O2 -fheap-profile -fheap-profile-update=atomic && %{check}
// RUN: %{cc} -O2 -fheap-profile=detail && %{check}
// RUN: %check-profile --prefix=DETAIL %s *.heapraw
// RUN: export HEAPPROF_OPTIONS=sample_bytes=0:sample_accesses=1
// RUN: %{cc} -O2 -fheap-profile=sampled && %{check}

#include "opaque.h"
#include <arm_neon.h>
#include <stdlib.h>

static void *(*volatile Allocate)(size_t, size_t) = calloc;

static void vectors(void) {
  // EXPECT: accesses.total == 3 * 4 + 3 * 4
  // DETAIL-EXPECT: [(o.size, o.reads, o.writes) for o in detail.offsets] == [(16, 1, 0), (32, 1, 1), (16, 0, 1)]
  int *Interleaved = Allocate(1, 64);
  vst3q_s32(Interleaved + 4, vld3q_s32(Interleaved));

  // EXPECT: accesses.total == 4 * 8 + 4 * 8
  // DETAIL-EXPECT: [(o.size, o.reads, o.writes) for o in detail.offsets] == [(32, 1, 0), (32, 0, 1)]
  uint8_t *Consecutive = Allocate(1, 64);
  vst1_u8_x4(Consecutive + 32, vld1_u8_x4(Consecutive));

  // EXPECT: accesses.total == 2 + 2 + 2
  // DETAIL-EXPECT: [(o.size, o.reads, o.writes) for o in detail.offsets] == [(4, 1, 0), (4, 0, 0), (4, 1, 0), (4, 0, 1)]
  short *Single = Allocate(1, 16);
  vst2q_lane_s16(Single + 6, vld2q_lane_s16(Single + 4, vld2q_dup_s16(Single), 5), 5);
}

static void exclusive(void) {
  // A store may fail at any time, and the load is then repeated.
  // EXPECT: accesses.total >= 100 + 100
  // DETAIL-EXPECT: [(o.size, o.writes) for o in detail.offsets] == [(2, 100), (6, 0)]
  short *Counter = Allocate(1, 8);
  for (int I = 0; I < 100; ++I)
    while (__builtin_arm_strex(__builtin_arm_ldrex(Counter) + 1, Counter))
      ;

  // EXPECT: accesses.total == 1
  // DETAIL-EXPECT: [(o.size, o.reads, o.writes) for o in detail.offsets] == [(16, 1, 0)]
  __int128 *Failed = Allocate(1, 16);
  const __int128 Old = __builtin_arm_ldaex(Failed);
  __builtin_arm_clrex();
  __builtin_arm_stlex(Old, Failed);
}

struct Pair {
  long First, Second;
};
struct Large {
  long Words[5];
};
static void takeAny(struct Pair P, struct Large L, long double D) {}
static void (*volatile Take)(struct Pair, struct Large, long double) = takeAny;

static void arguments(void) {
  struct Pair *InRegisters = Allocate(1, 16); // EXPECT: accesses.total == 2
  struct Large *Copied = Allocate(1, 40);     // EXPECT: accesses.total == 5
  // EXPECT: accesses.total == 1
  // DETAIL-EXPECT: [(o.size, o.reads) for o in detail.offsets] == [(16, 1)]
  long double *Quad = Allocate(1, 16);
  Take(*InRegisters, *Copied, *Quad);
}

int main(void) {
  vectors();
  exclusive();
  arguments();
}
