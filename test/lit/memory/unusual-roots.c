// RUN: %scratch && heap-clang -O1 -fheap-profile %s -o app
// RUN: for mode in fiber signal zero fork environment sparse pipe starting; do \
// RUN:   rm -f *.heapraw; ./app $mode && %check-profile %s *.heapraw || exit 1; done
// TOTALS: lost_bytes is not None, sum(c.reachable_bytes for c in contexts if "block" in c.functions) == 1000

#define _GNU_SOURCE
#include "Inputs/memory.h"
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <ucontext.h>
#include <unistd.h>

static void *volatile Global;
static int Pipe[2];

static NOINLINE void *block(void) { return calloc(1, 1000); }
static void leave(int Unused) { exit(0); }

// The stack that exits lies above the frame that holds the block.
static NOINLINE void holdAndSwitch(ucontext_t *Fiber) {
  void *volatile Held = block();
  scrubStack();
  Fiber ? setcontext(Fiber) : raise(SIGUSR1);
  keep(Held);
}

static void *forkAndStore(void *OnMainStack) {
  if (fork() == 0) {
    *(void **)OnMainStack = block();
    scrubStack();
    exit(0);
  }
  wait(NULL);
  return NULL;
}

static void *drain(void *Unused) {
  static char Buffer[4096];
  struct pollfd Wanted = {Pipe[0], POLLIN};
  for (;;)
    REQUIRE(poll(&Wanted, 1, -1) == 1 && read(Pipe[0], Buffer, sizeof Buffer) > 0);
}

static void *nothing(void *Unused) { return NULL; }

static void *startThreads(void *Unused) {
  for (pthread_t Thread;; pthread_join(Thread, NULL))
    pthread_create(&Thread, NULL, nothing, NULL);
}

static void *outliveMain(void *Main) {
  pthread_join((pthread_t)Main, NULL);
  exit(0);
}

int main(int Count, char **Arguments) {
  const char *Mode = Arguments[1];
  char Stack[1 << 17] = {0};
  pthread_t Thread;
  if (!strcmp(Mode, "fiber")) {
    ucontext_t Fiber;
    getcontext(&Fiber);
    Fiber.uc_stack = (stack_t){Stack, 0, sizeof Stack};
    makecontext(&Fiber, (void (*)(void))leave, 0);
    holdAndSwitch(&Fiber);
  } else if (!strcmp(Mode, "signal")) {
    sigaltstack(&(stack_t){Stack, 0, sizeof Stack}, NULL);
    sigaction(SIGUSR1, &(struct sigaction){.sa_handler = leave, .sa_flags = SA_ONSTACK}, NULL);
    holdAndSwitch(NULL);
  } else if (!strcmp(Mode, "zero")) {
    *(void **)mmap(0, 8, PROT_WRITE | PROT_READ, MAP_PRIVATE, open("/dev/zero", O_RDWR), 0) = block();
  } else if (!strcmp(Mode, "fork")) {
    pthread_create(&Thread, NULL, forkAndStore, Stack);
    pthread_join(Thread, NULL);
  } else if (!strcmp(Mode, "environment")) {
    putenv(strcpy(block(), "PATH="));
    pthread_create(&Thread, NULL, outliveMain, (void *)pthread_self());
    pthread_exit(NULL);
  } else if (!strcmp(Mode, "sparse")) {
    void **Far = mmap(0, 16L << 30, PROT_WRITE | PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    Far[(15L << 30) / 8] = block();
  } else if (!strcmp(Mode, "pipe")) {
    // What is flushed at exit does not fit into the pipe.
    static char Buffer[1 << 18];
    Global = block();
    REQUIRE(pipe(Pipe) == 0);
    FILE *Out = fdopen(Pipe[1], "w");
    setvbuf(Out, Buffer, _IOFBF, sizeof Buffer);
    pthread_create(&Thread, NULL, drain, NULL);
    fprintf(Out, "%200000d", 1);
    usleep(10000);
  } else {
    Global = block();
    for (int I = 0; I < 8; ++I)
      pthread_create(&Thread, NULL, startThreads, NULL);
    usleep(10000);
  }
}
