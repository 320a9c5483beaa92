// RUN: %scratch
// RUN: heap-clang -fheap-profile %s -o app
//
// The profile goes where the program started.
// RUN: ./app 2>&1 | FileCheck --check-prefix=USUAL -DDIR=%t %s
// RUN: ls heapprof.app.$(uname -n).[0-9]*.heapraw
// USUAL: heapprof: wrote [[DIR]]/heapprof.app.{{.*}}.heapraw
// USUAL-NOT: {{.}}
//
// RUN: env HEAPPROF_OPTIONS='output=new/%%e-%%r.heapraw:quiet=1' PMI_RANK=7 ./app 2>&1 | count 0
// RUN: %check-profile --prefix=RANK %s new/app-7.heapraw
// RANK-TOTALS: processes[0].rank == 7, processes[0].program == "app"
// RUN: env HEAPPROF_OPTIONS=output=new ./app && ls new/heapprof.app.*.heapraw
//
// Another run's profile is never overwritten.
// RUN: for i in 1 2 3; do HEAPPROF_OPTIONS=output=same.heapraw ./app; done
// RUN: %check-profile --prefix=CLASH %s same.heapraw same.1.heapraw same.2.heapraw
// CLASH-TOTALS: len(processes) == 3
//
// RUN: env HEAPPROF_OPTIONS=output=/dev/stdout ./app | cat > piped.heapraw
// RUN: %check-profile %s piped.heapraw
//
// RUN: env HEAPPROF_OPTIONS=output=app/x ./app 2>&1 | FileCheck --check-prefix=UNWRITABLE %s
// UNWRITABLE: heapprof: error: cannot write the profile {{.*}}/app/x: Not a directory
//
// RUN: env HEAPPROF_OPTIONS='colour=red: max_frames = 1x :quiet=2:help' ./app 2>&1 \
// RUN:   | FileCheck --check-prefix=BAD %s
// BAD: unknown option 'colour'
// BAD: ignoring 'max_frames=1x': expected a number from 1 to 65536
// BAD: ignoring 'quiet=2': expected 0 or 1
// BAD: max_frames: {{.*}} (default 256)
// BAD: heapprof: wrote
//
// RUN: env HEAPPROF_OPTIONS=output=cut.heapraw:max_frames=3:max_contexts=2 ./app
// RUN: %check-profile --prefix=CUT %s cut.heapraw
// CUT-TOTALS: allocations == 4, bytes == 10, len(contexts) == 3
// CUT-TOTALS: [c.size.total for c in contexts if c.overflow] == [7]
//
// RUN: (ulimit -v 4000000; not ./app 2>&1) | FileCheck --check-prefix=LIMIT %s
// LIMIT: heapprof: error: cannot reserve {{.*}} `ulimit -v unlimited`

#include "../Inputs/support.h"
#include <unistd.h>

static void recurse(int Depth) {
  if (Depth != 0)
    return recurse(Depth - 1);
  // EXPECT: functions.count("recurse") == 101, not truncated
  // CUT-EXPECT: functions == ["recurse"] * 3, truncated
  keep(malloc(1));
}

int main(void) {
  recurse(100);
  keep(malloc(2));
  keep(malloc(3));
  keep(malloc(4));
  return chdir("/");
}
