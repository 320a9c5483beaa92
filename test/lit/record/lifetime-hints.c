// RUN: %scratch && gcc -O2 -g %s -o by-gcc && clang -O2 -g %s -o by-clang
// RUN: for app in by-gcc by-clang; do \
// RUN:   %{record} -o $app.heapraw -- ./$app && \
// RUN:   profdata-heap merge -o app.heapdata $app.heapraw && \
// RUN:   heap-clang -O2 -fheap-profile-use=app.heapdata -Rpass=heap-profile \
// RUN:     -Rpass-missed=heap-profile -fno-caret-diagnostics %s -o hinted 2> remarks && \
// RUN:   sort -t: -k2n remarks | FileCheck %s && ./hinted || exit 1; done

#include <stdlib.h>
#include <unistd.h>

void *volatile Kept[1000];
void *volatile Brief[100];

int main(void) {
  for (int Index = 0; Index < 1000; ++Index)
    // CHECK: lifetime-hints.c:[[#@LINE+1]]:{{.*}} remark: hinted long-lived: accesses were not counted
    Kept[Index] = malloc(100);
  for (int Index = 0; Index < 100; ++Index)
    // CHECK: lifetime-hints.c:[[#@LINE+1]]:{{.*}} remark: hinted short-lived
    Brief[Index] = malloc(100);
  for (int Index = 0; Index < 100; ++Index)
    free(Brief[Index]);
  return usleep(200000);
}
