// Stacks are whole where pointer authentication and BTI are enforced. The
// program fails if they are not.

#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static void *volatile Last;
static volatile int NumSigned;

[[gnu::noinline]] static void allocate(void) {
  // TOTALS: len([c for c in contexts if c.functions[0] == "allocate"]) == 3
  // EXPECT-EACH: allocations == 1, size.total == 24, not truncated
  // EXPECT-EACH: {"main", "inThread"} & set(functions)
  Last = malloc(24);
  void *const *Frame = __builtin_frame_address(0);
  NumSigned += Frame[1] != __builtin_return_address(0);
}

static void *inThread(void *Unused) {
  allocate();
  return Unused;
}

static void inHandler(int Signal) {
  allocate();
  Last = 0;
}

static void onIllegal(int Signal) { _exit(Signal); }

/// Returns whether an indirect jump to an ordinary instruction is refused.
static int needsLandingPads(void) {
  if (fork() == 0) {
    signal(SIGILL, onIllegal);
    __asm__ volatile("adr x9, 1f; br x9; 1: nop" ::: "x9");
    _exit(0);
  }
  int Status = 0;
  return wait(&Status) > 0 && WEXITSTATUS(Status) == SIGILL;
}

int main(void) {
  allocate();
  pthread_t Thread = {};
  pthread_create(&Thread, 0, inThread, 0);
  pthread_join(Thread, 0);
  signal(SIGUSR1, inHandler);
  raise(SIGUSR1);
  // One signature in about a hundred is zero.
  return NumSigned == 0 || !needsLandingPads();
}
