// RUN: %scratch && heap-clang -fheap-profile %s -o app
// RUN: env HEAPPROF_OPTIONS=output=n/%%n.heapraw ./app && ls n | xargs | grep -x '1.heapraw 2.heapraw 3.heapraw'
//
// Dumps within one second get a number.
// RUN: before=$(date +%%s) && env HEAPPROF_OPTIONS=output=t/%%t.heapraw ./app
// RUN: test $(ls t | wc -l) = 3 && first=$(ls t | head -1 | cut -d. -f1)
// RUN: test $first -ge $before && test $first -le $(date +%%s)
// RUN: %check-profile %s t
//
// RUN: env HEAPPROF_OPTIONS=output=%%%%n%%q.heapraw ./app 2>&1 | FileCheck %s
// RUN: ls *.heapraw | grep -cx '%%n%%q.heapraw' | grep -x 1
// CHECK: heapprof: warning: '%q' in the output's name has no meaning
// CHECK-NOT: warning

#include "../Inputs/support.h"
#include <heapprof/heapprof.h>

int main(void) {
  heapprof_dump(NULL);
  heapprof_dump(NULL);
  keep(malloc(5)); // EXPECT: allocations == 1
}
