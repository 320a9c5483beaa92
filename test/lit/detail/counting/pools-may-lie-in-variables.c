// RUN: %scratch
// RUN: %{cc} -O0 %s && %{run}
// RUN: %{cc} -O2 %s && %{run}

#include "opaque.h"
#include <heapprof/heapprof.h>
#include <string.h>

static char Static[256];
static _Thread_local char PerThread[256];

#define USE(Arena)                                                             \
  heapprof_pool_alloc(Arena + 16, 128);                                        \
  memset(Arena + 16, 1, 100);                                                  \
  OPAQUE(0);                                                                   \
  *(volatile char *)(Arena + 143);                                             \
  heapprof_pool_free(Arena + 16)

int main(void) {
  char Stack[256];
  // EXPECT: detail.bytes_written == 100, detail.bytes_read == 1
  USE(Static);
  // EXPECT: detail.bytes_written == 100, detail.bytes_read == 1
  USE(PerThread);
  // EXPECT: detail.bytes_written == 100, detail.bytes_read == 1
  USE(Stack);
}
