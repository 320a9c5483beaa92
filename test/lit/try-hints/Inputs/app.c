// Stands in for a hinted program. With hints it peaks at 48 MiB and ends with
// 32, and without it peaks at 64 MiB and ends with 16. Its argument chooses the
// thread that does this, and the way to end.

#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static const char *How, *Hints;
static pthread_t Main;
static volatile sig_atomic_t Signals;

static int is(const char *Name) { return strcmp(How, Name) == 0; }
static void count(int Signal) { ++Signals; }
static void *nothing(void *Unused) { return NULL; }

static void *work(void *Unused) {
  if (is("main-ends-first"))
    pthread_join(Main, NULL);
  const int Off = strcmp(Hints, "off") == 0;
  const size_t Peak = (Off ? 64 : 48) << 20, Final = (Off ? 16 : 32) << 20;
  char *Memory = mmap(NULL, Peak, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  memset(Memory, 1, Peak);
  munmap(Memory + Final, Peak - Final);
  if (is("killed"))
    raise(SIGTERM);
  exit(0);
}

int main(int Argc, char **Argv) {
  How = Argc > 1 ? Argv[1] : "";
  Hints = getenv("HEAPPROF_HINTS");
  Main = pthread_self();
  puts("noise on stdout");
  fputs("noise on stderr\n", stderr);
  if (strcmp(Hints, "stats") == 0)
    fputs("heapprof: class        objects    bytes\n"
          "heapprof: hot long-lived     1       16\n",
          stderr);
  if (is("tiny"))
    return 0;

  pthread_t Thread;
  if (is("busy")) {
    signal(SIGUSR1, count);
    for (int I = 0; I != 200; ++I) {
      pthread_create(&Thread, NULL, nothing, NULL);
      pthread_join(Thread, NULL);
      raise(SIGUSR1);
    }
    if (Signals != 200)
      return 1;
  }
  if (!is("main-ends-first") && !is("thread-exits"))
    work(NULL);
  pthread_create(&Thread, NULL, work, NULL);
  if (is("main-ends-first"))
    pthread_exit(NULL);
  for (;;)
    pause();
}
