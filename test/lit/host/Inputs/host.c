// Loads each library that is named, in turn, and has 12 threads call the last.
// Eight of them are older than the libraries. They block every signal, and wait
// in a call that any signal would interrupt.
//
// CHECK: heapprof: warning: {{.*}}.so was built with -fheap-profile, but the program was not, so nothing is counted
// TOTALS: "only_libraries" in kinds, "uncounted_library" not in kinds
#include "../../Inputs/support.h"
#include <dlfcn.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <unistd.h>

enum { NumOld = 8, NumThreads = 12 };

static long (*Work)(volatile long *, size_t);
static int Gate[2];
static pthread_barrier_t Started;

static void *run(void *IsOld) {
  // EXPECT-ALL: sum(c.accesses.total for c in contexts) == 12 * (8 + 1000 + 8)
  // EXPECT-EACH: hotness != "cold"
  volatile long *Given = malloc(64);
  // The host's own accesses are not counted.
  Given[1] = 1;
  if (IsOld)
    pthread_barrier_wait(&Started);
  REQUIRE(poll(&(struct pollfd){Gate[0], POLLIN}, 1, -1) == 1);
  REQUIRE(Work(Given, 64) == 1000 && Given[0] == 1000);
  free((void *)Given);
  return NULL;
}

int main(int Count, char **Arguments) {
  sigset_t All;
  sigfillset(&All);
  pthread_sigmask(SIG_SETMASK, &All, NULL);
  REQUIRE(pipe(Gate) == 0);
  pthread_barrier_init(&Started, NULL, NumOld + 1);
  pthread_t Threads[NumThreads];
  for (int Index = 0; Index < NumOld; ++Index)
    pthread_create(&Threads[Index], NULL, run, &Started);
  pthread_barrier_wait(&Started);

  void *Library = NULL;
  for (int Index = 1; Index < Count; ++Index) {
    if (Library)
      dlclose(Library);
    Library = dlopen(Arguments[Index], RTLD_LAZY);
    REQUIRE(Library);
  }
  Work = dlsym(Library, "work");
  for (int Index = NumOld; Index < NumThreads; ++Index)
    pthread_create(&Threads[Index], NULL, run, NULL);
  close(Gate[1]);
  for (int Index = 0; Index < NumThreads; ++Index)
    pthread_join(Threads[Index], NULL);
}
