#ifndef HEAPPROF_BENCH_PROGRAMS_PIN_H
#define HEAPPROF_BENCH_PROGRAMS_PIN_H

#include <cstdio>
#include <cstdlib>
#include <sched.h>

/// Keeps the calling thread on one of the CPUs that it may use, counted from 0.
inline void pin(int Index) {
  cpu_set_t Allowed;
  sched_getaffinity(0, sizeof Allowed, &Allowed);
  for (int Cpu = 0; Cpu < CPU_SETSIZE; ++Cpu)
    if (CPU_ISSET(Cpu, &Allowed) && Index-- != 0)
      CPU_CLR(Cpu, &Allowed);
  if (sched_setaffinity(0, sizeof Allowed, &Allowed) != 0) {
    std::fputs("there are fewer CPUs than threads\n", stderr);
    std::exit(1);
  }
}

#endif
