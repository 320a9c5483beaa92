// A busy threaded program that checks its own data until its input ends. Its
// threads are in malloc, the loader, signal handlers and fork most of the time.

#define _GNU_SOURCE
#include <assert.h>
#include <dlfcn.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

enum { NumSlots = 1024, MaxThreads = 256 };

static size_t *_Atomic Slots[NumSlots];
static atomic_bool IsDone;
static atomic_long Rounds[MaxThreads];
/// How long a worker rests between two batches, in microseconds.
static int Rest;

/// The plugin's constructor takes this, and so waits with the loader's lock.
pthread_mutex_t Registry = PTHREAD_MUTEX_INITIALIZER;

static void serve(unsigned *Seed) {
  for (int I = 0; I < 200; ++I) {
    const size_t Count = 2 + rand_r(Seed) % 600;
    size_t *Block = atomic_exchange(&Slots[rand_r(Seed) % NumSlots], NULL);
    assert(!Block || Block[Block[0] - 1] == ~Block[0]);
    if (Count % 2 == 0) {
      free(Block);
      Block = malloc(Count * sizeof *Block);
    } else {
      Block = realloc(Block, Count * sizeof *Block);
    }
    Block[0] = Count;
    Block[Count - 1] = ~Count;
    free(atomic_exchange(&Slots[rand_r(Seed) % NumSlots], Block));
  }
}

static void *serveOnce(void *Seed) {
  serve(Seed);
  return NULL;
}

static void *work(void *Number) {
  unsigned Seed = (size_t)Number;
  for (; !IsDone; ++Rounds[(size_t)Number]) {
    pthread_t Helper;
    pid_t Child;
    int Status;
    switch ((size_t)Number) {
    case 0:
      assert(dlclose(dlopen("./registering.so", RTLD_NOW)) == 0);
      break;
    case 1:
      pthread_mutex_lock(&Registry);
      usleep(500);
      pthread_mutex_unlock(&Registry);
      break;
    case 2:
      pthread_create(&Helper, NULL, serveOnce, &Seed);
      pthread_join(Helper, NULL);
      break;
    case 3:
      if ((Child = fork()) == 0) {
        free(malloc(100));
        _exit(7);
      }
      assert(waitpid(Child, &Status, 0) == Child && Status == 7 << 8);
      usleep(10000);
      break;
    default:
      serve(&Seed);
    }
    if (Rest != 0)
      usleep(Rest);
  }
  return NULL;
}

static void onTick(int Signal) {
  for (volatile int I = 0; I < 2000 * Signal; ++I) {
  }
}

int main(int Count, char **Arguments) {
  const size_t NumThreads = atoi(Arguments[1]);
  Rest = atoi(Arguments[2]);
  prctl(PR_SET_PTRACER, PR_SET_PTRACER_ANY);
  signal(SIGPROF, onTick);
  setitimer(ITIMER_PROF, &(struct itimerval){{0, 4000}, {0, 4000}}, NULL);
  pthread_t Threads[MaxThreads];
  for (size_t I = 0; I < NumThreads; ++I)
    pthread_create(&Threads[I], NULL, work, (void *)I);

  // This thread is no use to the tool, which must then take a busy one: it blocks
  // even the signals that libc keeps for itself.
  const unsigned long All = -1;
  syscall(SYS_rt_sigprocmask, SIG_BLOCK, &All, NULL, sizeof All);
  setvbuf(stdout, NULL, _IOLBF, 0);
  puts("ready");
  // Each line is answered once every thread has got further.
  for (char Line[64]; fgets(Line, sizeof Line, stdin); puts("alive")) {
    long Before[MaxThreads];
    for (size_t I = 0; I < NumThreads; ++I)
      Before[I] = Rounds[I];
    for (size_t I = 0; I < NumThreads; ++I)
      while (Rounds[I] < Before[I] + 2)
        usleep(1000);
  }
  IsDone = 1;
  for (size_t I = 0; I < NumThreads; ++I)
    pthread_join(Threads[I], NULL);
  return 0;
}
