// The emulator lacks most of these instructions, so this looks at the calls that detail mode
// makes for them. Their arguments are an address, the bytes, and the bytes of a lane.
//
// DEFINE: %{cc} = clang --target=aarch64-linux-gnu -march=armv9.4-a+sve2p1+ls64+mops+memtag \
// DEFINE:   -O2 -ffreestanding -fplugin=%plugin -fpass-plugin=%plugin -mllvm -heapprof-instrument %s
// RUN: %{cc} -mllvm -heapprof-detail -mllvm -heapprof-atomic -S -emit-llvm -o - \
// RUN:   | sed 's/i64 -9223372036854775804/LANE4/; s/i64 -9223372036854775800/LANE8/' \
// RUN:   | FileCheck %s
// RUN: %{cc} -mllvm -heapprof-detail -c -o %t.o
// RUN: %{cc} -c -o %t.o

#include <arm_acle.h>
#include <arm_sve.h>

// CHECK-LABEL: @wholeLine(
// CHECK:       @__heapprof_read_v2({{.*}}, i64 64, LANE8,
// CHECK:       @__heapprof_write_v2({{.*}}, i64 64, LANE8,
void wholeLine(void *To, void *From) { __arm_st64b(To, __arm_ld64b(From)); }

// CHECK-LABEL: @fill(
// CHECK:       @__heapprof_write_v2(ptr %0, i64 %1, LANE8,
void fill(void *To, unsigned long Bytes) { __arm_mops_memset_tag(To, 0, Bytes); }

// CHECK-LABEL: @elementOfQuadword(
// CHECK:       @__heapprof_read_v2({{.*}}, i64 4, LANE4,
// CHECK:       @__heapprof_write_v2({{.*}}, i64 4, LANE4,
void elementOfQuadword(svbool_t Mask, int *P) { svst1wq(Mask, P + 1, svld1uwq(Mask, P)); }

// CHECK-LABEL: @quadwords(
// CHECK:       @__heapprof_read_v2({{.*}}, i64 48, LANE4,
// CHECK:       @__heapprof_write_v2({{.*}}, i64 48, LANE4,
void quadwords(svbool_t Mask, int *P) { svst3q(Mask, P + 1, svld3q(Mask, P)); }

// CHECK-LABEL: @scatteredQuadwords(
// CHECK:       @__heapprof_read_v2({{.*}}, i64 16, LANE4,
// CHECK:       @__heapprof_write_v2({{.*}}, i64 16, LANE4,
void scatteredQuadwords(svbool_t Mask, int *P, svuint64_t Where) {
  svst1q_scatter(Mask, Where, svld1q_gather_index(Mask, P, Where));
}

// CHECK-LABEL:   @counted(
// CHECK-COUNT-2: @__heapprof_read_v2({{.*}}, i64 8, LANE8,
// CHECK-COUNT-2: @__heapprof_write_v2({{.*}}, i64 8, LANE8,
void counted(svcount_t Mask, long *P) { svst1(Mask, P + 1, svld1_x2(Mask, P)); }

// A call must not lose what the first-fault register says.
// CHECK-LABEL: @firstFaulting(
// CHECK:       @llvm.aarch64.sve.ldff1.gather
// CHECK:       extractelement
// CHECK:       [[SAVED:%.+]] = call {{.*}} @llvm.aarch64.sve.rdffr()
// CHECK-NEXT:  @__heapprof_read_v2({{.*}}, i64 8, LANE8,
// CHECK-NEXT:  @llvm.aarch64.sve.wrffr({{.*}} [[SAVED]])
svint64_t firstFaulting(svbool_t Mask, long *P, svint64_t Where) {
  return svldff1_gather_index(Mask, P, Where);
}
