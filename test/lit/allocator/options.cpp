// RUN: %cxx %allocator %s -o %t
// RUN: env HEAPPROF_HINTS=stats %t 2>&1 | FileCheck %s --check-prefix=STATS
// RUN: %t 2>&1 | FileCheck %s --check-prefix=ON --implicit-check-not=heapprof
// RUN: env HEAPPROF_HINTS= %t 2>&1 \
// RUN:   | FileCheck %s --check-prefix=ON --implicit-check-not=heapprof
// RUN: env HEAPPROF_HINTS=off %t 2>&1 \
// RUN:   | FileCheck %s --check-prefix=OFF --implicit-check-not=heapprof
// RUN: env HEAPPROF_HINTS=of %t 2>&1 | FileCheck %s --check-prefixes=BAD,ON
// RUN: %on-jemalloc HEAPPROF_HINTS=stats %t 2>&1 \
// RUN:   | FileCheck %s --check-prefix=STATS
// RUN: %on-jemalloc %t 2>&1 | FileCheck %s --check-prefix=ON
// RUN: %on-jemalloc HEAPPROF_HINTS=off %t 2>&1 | FileCheck %s --check-prefix=OFF

// BAD: heapprof: warning: ignoring HEAPPROF_HINTS='of': expected 'on', 'off' or 'stats'
// ON: apart
// OFF: together

// The child's table comes first, and holds only what the child allocated.
// STATS:      heapprof: class objects bytes
// STATS-NEXT: heapprof: cold short-lived 1 7{{$}}
// STATS-NEXT: heapprof: class objects bytes
// STATS-NEXT: heapprof: unhinted
// STATS-NEXT: heapprof: hot long-lived 1001 48005{{$}}
// STATS-NEXT: heapprof: cold long-lived 2 20971525{{$}}
// STATS-NOT:  heapprof

#include "Testing.h"

#include <sys/wait.h>
#include <thread>
#include <unistd.h>

int main() {
  std::thread([] { allocateMany(Hot, 48000); }).join();
  allocate(Cold, 20 * MiB);
  void *InGroup = allocate(Placement(Heat::Hot, Lifetime::Long, 3), 5);
  std::fputs(share({InGroup}, {allocate(Cold, 5)}, Slab) ? "together\n"
                                                         : "apart\n",
             stderr);
  if (fork() == 0)
    allocate(Short, 7);
  else
    wait(nullptr);
}
