// RUN: %scratch && clang -g %s -o wrapped && clang -DBARE %s -o bare
// RUN: profdata-heap record -o wrapped.heapraw ./wrapped && %check-profile %s wrapped.heapraw
// RUN: profdata-heap record ./bare 2>&1 | FileCheck --check-prefix=BARE %s
// BARE: warning: './bare' can exit by a raw system call, {{.*}}dump_interval_ms
//
// RUN: env GOCACHE=$PWD/cache CC=clang CGO_ENABLED=1 %if aarch64 %{ GOARCH=arm64 %} go build -o go %S/Inputs/cgo.go
// RUN: profdata-heap record ./go 2>&1 | FileCheck --check-prefix=GO --implicit-check-not=warning %s
// GO: heapprof: warning: a Go program exits by a raw system call, {{.*}}dump_interval_ms
// RUN: env HEAPPROF_OPTIONS=dump_interval_ms=10 profdata-heap record -o go.heapraw ./go go.heapraw
// RUN: %check-profile %s go.heapraw --prefix=GO
// GO-TOTALS: kinds == ["unseen_exit"]

#include "../Inputs/support.h"
#include <sys/syscall.h>
#include <unistd.h>

int main(void) {
  keep(malloc(77)); // EXPECT: leaked_bytes == 77
#if defined(BARE) && defined(__x86_64__)
  __asm__ volatile("syscall" : : "a"(SYS_exit_group), "D"(0));
#elif defined(BARE)
  __asm__ volatile("mov x8, %0; mov x0, #0; svc #0" : : "i"(SYS_exit_group));
#else
  syscall(SYS_exit_group, 0);
#endif
}
