// RUN: clang --target=aarch64-linux-gnu -march=armv9-a+sme -O2 -S -emit-llvm -o - %s \
// RUN:   -fplugin=%plugin -fpass-plugin=%plugin -mllvm -heapprof-instrument 2> %t \
// RUN:   | FileCheck %s
// RUN: FileCheck %s --check-prefix=WARNING --implicit-check-not=warning: < %t

// CHECK-NOT: __heapprof_count

// WARNING: warning: -fheap-profile does not count the accesses of 'streaming', since it may run in streaming mode
int streaming(int *P) __arm_streaming { return *P; }

// WARNING: warning: {{.*}} 'compatible'
int compatible(int *P) __arm_streaming_compatible { return *P; }

// WARNING: warning: {{.*}} 'local'
__arm_locally_streaming int local(int *P) { return *P; }

__attribute__((disable_sanitizer_instrumentation)) int optedOut(int *P) __arm_streaming {
  return *P;
}

// CHECK-LABEL: define {{.*}} @ordinary(
// CHECK:       bl __heapprof_count_v2_1
int ordinary(int *P) { return *P + compatible(P + 1); }
