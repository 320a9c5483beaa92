// Each case runs with vectors of 16, 48 and 256 bytes, which make 320 in all.
//
// REQUIRES: aarch64, emulated
// RUN: %scratch
// DEFINE: %{cc} = heap-clang -march=armv9-a+f64mm -I%S/../counting/Inputs %s
// DEFINE: %{check} = rm -f *.heapraw && ./a.out && %check-profile %s *.heapraw
// RUN: %{cc} -O0 -fheap-profile -fheap-profile-update=atomic && %{check}
// RUN: %{cc} -O2 -fheap-profile && %{check}
// RUN: %{cc} -O2 -fheap-profile=detail && %{check}
// RUN: %check-profile --prefix=DETAIL %s *.heapraw
// RUN: export HEAPPROF_OPTIONS=sample_bytes=0:sample_accesses=1
// RUN: %{cc} -O2 -fheap-profile=sampled && %{check}

#include "opaque.h"
#include <arm_sve.h>
#include <assert.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <unistd.h>

static void *(*volatile Allocate)(size_t, size_t) = calloc;

#define KEEP(Vector) __asm__ volatile("" : : "w"(Vector) : "memory")

/// Only the lanes from First up to End are active.
static svbool_t words(int First, int End) {
  return svbic_z(svptrue_b32(), svwhilelt_b32(0, OPAQUE(End)),
                 svwhilelt_b32(0, OPAQUE(First)));
}

static void whole(void) {
  // EXPECT: size.total == 2 * 320, accesses.total == 320 / 4 + 320 / 4
  int *Vectors = Allocate(2, svcntb());
  svst1_vnum(svptrue_b32(), Vectors, 1, svld1(svptrue_b32(), Vectors));

  svint64x2_t *Tuple = Allocate(2, svcntb()); // EXPECT: accesses.total == 2 * 320 / 8
  const svint64x2_t Both = *Tuple;
  KEEP(svadd_x(svptrue_b64(), svget2(Both, 0), svget2(Both, 1)));

  svbool_t *Predicate = Allocate(1, svcntd()); // EXPECT: accesses.total == 320
  *Predicate = svptrue_b16();
}

static void contiguous(void) {
  // The first lane is before the object.
  // EXPECT: accesses.total == 3 * (2 + 3 + 1)
  // DETAIL-EXPECT: [(o.size, o.reads, o.writes) for o in detail.offsets] == [(8, 3, 0), (8, 0, 0), (3, 0, 3), (9, 0, 0), (4, 3, 0)]
  int *Block = Allocate(1, 32);
  svst1b(words(0, 3), (int8_t *)Block + 16, svld1(words(1, 3), Block - 1));
  KEEP(svldnt1(words(3, 4), Block + 4));
  svstnt1(words(0, 0), (int *)OPAQUE(8L), svdup_s32(0));

  // EXPECT: accesses.total == 3 * (2 * 3 + 1 * 3)
  // DETAIL-EXPECT: [(o.size, o.reads, o.writes) for o in detail.offsets] == [(24, 3, 0), (12, 0, 0), (12, 0, 3)]
  int *Triples = Allocate(1, 48);
  svst3(words(3, 4), Triples, svld3(words(2, 4), Triples - 6));

  // EXPECT: accesses.total == 3 * 3
  // DETAIL-EXPECT: [(o.size, o.reads) for o in detail.offsets] == [(4, 0), (12, 3), (16, 0)]
  int *Replicated = Allocate(1, 32);
  KEEP(svld1rq(words(1, 99), Replicated));

  if (svcntb() >= 32) {
    int *Octaword = Allocate(1, 64); // EXPECT: accesses.total == 2 * 7
    KEEP(svld1ro(words(1, 99), Octaword));
  }
}

static void scattered(void) {
  // EXPECT: accesses.total == 3 * (2 + 1)
  // DETAIL-EXPECT: [(o.size, o.reads, o.writes) for o in detail.offsets] == [(4, 3, 0), (4, 0, 0), (4, 3, 0), (2, 0, 3), (2, 0, 0)]
  int *Table = Allocate(1, 16);
  const svint32_t Loaded = svld1_gather_index(words(1, 3), Table + 9, svindex_s32(-11, 2));
  svst1h_scatter_offset(words(3, 4), (short *)Table, svindex_u32(0, 4), Loaded);

  // The lanes take turns between two objects.
  long *Even = Allocate(1, 16); // EXPECT: accesses.total == 320 / 16 + 320 / 16
  long *Odd = Allocate(1, 16);  // EXPECT: accesses.total == 320 / 16 + 320 / 16
  const svuint64_t Bases = svdupq_u64((uint64_t)Even, (uint64_t)Odd);
  svstnt1_scatter_offset(svptrue_b64(), Even, svsub_x(svptrue_b64(), Bases, (uint64_t)Even),
                         svld1_gather_index_s64(svptrue_b64(), Bases, 1));
}

static void firstFaulting(void) {
  const long Page = sysconf(_SC_PAGESIZE);
  // Five bytes come before the end of what can be read.
  // EXPECT: accesses.total == 3 * (5 + 5)
  char *Pages = OPAQUE(aligned_alloc(Page, 2 * Page));
  mprotect(Pages + Page, Page, PROT_NONE);
  const uint8_t *Last = (uint8_t *)Pages + Page - 5;
  svsetffr();
  KEEP(svldff1(svptrue_b8(), Last));
  const long Loaded = svcntp_b8(svptrue_b8(), svrdffr());
  svsetffr();
  KEEP(svldnf1(svptrue_b8(), Last));
  assert(Loaded == 5 && svcntp_b8(svptrue_b8(), svrdffr()) == 5);
  mprotect(Pages + Page, Page, PROT_READ | PROT_WRITE);
}

// No frame with room for vectors may be live while their length changes.
static NOINLINE void run(void) {
  whole();
  contiguous();
  scattered();
  firstFaulting();
}

int main(void) {
  static const int Lengths[] = {16, 48, 256};
  for (int I = 0; I < 3; ++I) {
    prctl(PR_SVE_SET_VL, Lengths[I]);
    run();
  }
}
