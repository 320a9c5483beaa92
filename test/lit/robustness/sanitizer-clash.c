// RUN: %scratch
// RUN: heap-clang -fheap-profile %s -o app
// RUN: not env LD_PRELOAD=$(clang -print-file-name=libclang_rt.asan-%processor.so) ./app 2>&1 \
// RUN:   | FileCheck %s
// CHECK: heapprof: error: a sanitizer's runtime is loaded{{.*}}without -fsanitize, and preload none
// CHECK-NOT: {{.}}

int main(void) {}
