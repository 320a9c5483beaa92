// REQUIRES: aarch64, emulated
// RUN: %scratch && clang -g %S/../record/Inputs/app.c -o app
// RUN: profdata-heap record -o app.heapraw ./app
// RUN: %check-profile %S/../record/Inputs/app.c app.heapraw
//
// A child for the host's processor is recorded too, and no loader complains.
// RUN: clang %s -o parent
// RUN: env HEAPPROF_OPTIONS=quiet profdata-heap record -o family/ ./parent 2>&1 | count 0
// RUN: %check-profile %s family
// TOTALS: sorted(p.program for p in processes) == ["ls", "parent"]
//
// RUN: clang -DBARE %s -o bare && profdata-heap record ./bare 2>&1 | FileCheck %s -check-prefix=BARE
// BARE: warning: './bare' can exit by a raw system call
//
// RUN: not profdata-heap top --once -- ./app 2>&1 | FileCheck %s -check-prefix=TOP
// TOP: './app' is for aarch64-linux-gnu, and an emulated program cannot be watched
//
// A new binfmt_misc has no handlers.
// RUN: unshare --map-root-user --mount sh -c 'mount -t binfmt_misc none /proc/sys/fs/binfmt_misc \
// RUN:   && not profdata-heap record ./app' 2>&1 | FileCheck %s -check-prefix=NO-EMULATOR
// NO-EMULATOR: './app' is for aarch64-linux-gnu, which this system cannot run; register
//
// RUN: install -D -t moved/bin %build/bin/profdata-heap
// RUN: install -D -t moved/lib/heapprof %build/lib/heapprof/libheapprof_preload.so
// RUN: not moved/bin/profdata-heap record ./app 2>&1 | FileCheck %s -check-prefix=NO-RUNTIME
// NO-RUNTIME: has no runtime; build it again with -DHEAPPROF_CROSS_TARGETS=aarch64-linux-gnu

#include <unistd.h>

int main(void) {
#ifdef BARE
  __asm__ volatile("mov x0, #0; mov x8, #94; svc #0");
#endif
  return execl("/bin/ls", "ls", "--ignore=*", NULL);
}
