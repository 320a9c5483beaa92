// RUN: %scratch
// RUN: heap-clang -O1 -fheap-profile %s -o app
// DEFINE: %{until} = timeout 60 sh -c 'until eval "$0"; do sleep 0.01; done'
// DEFINE: %{serve} = rm -f ready; HEAPPROF_OPTIONS=$options ./app $mode 2> log & pid=$!; \
// DEFINE:   %{until} 'test -e ready'
// DEFINE: %{has-block} = %{until} "profdata-heap show --format=json $out 2>&1 | grep -q 4321"
//
// After SIGKILL the last periodic dump is whole, and one file holds them all.
// RUN: for mode in idle busy daemon; do \
// RUN:   out=$mode/; options=output=$out:dump_interval_ms=5; %{serve}; %{has-block}; \
// RUN:   sleep 0.05; kill -KILL $(cat ready); wait; %check-profile %s $out || exit 1; \
// RUN:   test $(wc -l < log) -le 2 || exit 1; done
// RUN: test $(ls idle | wc -l) = 1
//
// A signal is heeded when the process is idle, is in malloc, or blocks it.
// RUN: for mode in idle busy blocked; do \
// RUN:   out=$mode.heapraw; options=output=$out:dump_signal=USR2; %{serve}; \
// RUN:   for i in 1 2 3; do rm -f $out; kill -USR2 $pid; %{has-block}; done; \
// RUN:   kill -KILL $pid; wait; %check-profile %s $out || exit 1; done
//
// The program's own handler still runs.
// RUN: mode=handled; out=handled.heapraw; options=output=$out:dump_signal=12; %{serve}
// RUN: kill -USR2 $pid; wait $pid; test $(grep -c wrote log) = 2
//
// The thread takes no signal of the program's, and does not keep it alive.
// RUN: mode=blocked; options=dump_interval_ms=5; %{serve}
// RUN: kill -TERM $pid; wait $pid
// RUN: env HEAPPROF_OPTIONS=dump_interval_ms=100000 timeout 60 ./app last-thread
//
// RUN: env HEAPPROF_OPTIONS=dump_signal=KILL ./app last-thread 2>&1 | FileCheck %s
// CHECK: ignoring 'dump_signal=KILL': expected a signal that can be caught

#include "../Inputs/support.h"
#include <pthread.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

static void onSignal(int Signal) { _exit(0); }

int main(int Argc, char **Argv) {
  const char *Mode = Argv[1];
  sigset_t Set;
  sigfillset(&Set);
  if (!strcmp(Mode, "blocked"))
    sigprocmask(SIG_BLOCK, &Set, NULL);
  if (!strcmp(Mode, "handled"))
    signal(SIGUSR2, onSignal);
  if (!strcmp(Mode, "daemon"))
    REQUIRE(daemon(1, 0) == 0);
  if (!strcmp(Mode, "last-thread"))
    pthread_exit(NULL);

  touch(malloc(4321), 3); // EXPECT: allocations == 1, accesses.total <= 3
  FILE *Ready = fopen("starting", "w");
  fprintf(Ready, "%d\n", getpid());
  fclose(Ready);
  rename("starting", "ready");

  while (!strcmp(Mode, "busy"))
    free(keep(malloc(16)));
  sigemptyset(&Set);
  sigaddset(&Set, SIGTERM);
  if (!strcmp(Mode, "blocked"))
    return sigwait(&Set, &Argc);
  for (;;)
    pause();
}
