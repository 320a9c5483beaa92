// usage: growth CASE SIZE
// Jobs whose cost under a profiler could grow faster than their size. A case
// that times a part of itself prints the result.
#include "stacks.h"

#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static pthread_barrier_t AllThreads;

static double now(void) {
  struct timespec Time;
  clock_gettime(CLOCK_MONOTONIC, &Time);
  return (double)Time.tv_sec + ((double)Time.tv_nsec / 1e9);
}

static void *use(size_t Size) {
  volatile char *Block = malloc(Size);
  *Block = 1;
  return (void *)Block;
}

static void keepObjects(long Count) {
  while (Count-- > 0)
    Seen = use(24);
}

/// Returns once all of them have reached the barrier.
static void runThreads(long Count, void *(*Work)(void *)) {
  pthread_barrier_init(&AllThreads, NULL, Count + 1);
  for (pthread_t Thread; Count-- > 0; pthread_detach(Thread))
    if (pthread_create(&Thread, NULL, Work, NULL) != 0)
      abort();
  pthread_barrier_wait(&AllThreads);
}

static void *meet(void *Unused) {
  pthread_barrier_wait(&AllThreads);
  return Unused;
}

static void growByLines(long Kibibytes) {
  enum { Line = 64 };
  for (long Size = 0; Size < Kibibytes << 10; Size += Line) {
    void *Old = Seen;
    Seen = realloc(Old, Size + Line);
    memset((char *)Seen + Size, 'x', Line);
  }
}

static void useScratch(long Kibibytes) {
  for (int Round = 0; Round < 200000; ++Round)
    free(use(Kibibytes << 10));
}

static void useScratchAfterThreads(long Kibibytes) {
  runThreads(5, meet);
  useScratch(Kibibytes);
}

static void useOneByte(long Mebibytes) { free(use(Mebibytes << 20)); }

static void timeLongestPause(long Objects) {
  keepObjects(Objects);
  const double Start = now();
  double Longest = 0;
  for (double Last = Start; Last - Start < 3;) {
    free(use(24));
    const double Gap = now() - Last;
    Last += Gap;
    Longest = Gap > Longest ? Gap : Longest;
  }
  fprintf(stderr, "own seconds: %f\n", Longest);
}

static void timeSpawning(long Objects) {
  enum { Rounds = 10 };
  keepObjects(Objects);
  const double Start = now();
  for (int Round = 0; Round < Rounds; ++Round) {
    if (fork() == 0) {
      execl("/bin/true", "true", NULL);
      abort();
    }
    wait(NULL);
  }
  fprintf(stderr, "own seconds: %f\n", (now() - Start) / Rounds);
}

static void *visitStacks(void *Unused) {
  level4();
  level4();
  return meet(Unused);
}

static void shareStacks(long Threads) { runThreads(Threads, visitStacks); }

static void *allocateNowAndThen(void *Unused) {
  for (meet(Unused);; usleep(20000))
    free(use(20));
}

static void exitAmongIdleThreads(long Threads) {
  keepObjects(5000000);
  runThreads(Threads, allocateNowAndThen);
}

int main(int argc, char **argv) {
  static const struct {
    const char *Name;
    void (*Run)(long Size);
  } Cases[] = {{"realloc", growByLines},
               {"scratch", useScratch},
               {"scratch-after-threads", useScratchAfterThreads},
               {"sparse", useOneByte},
               {"pause", timeLongestPause},
               {"spawn", timeSpawning},
               {"stacks", shareStacks},
               {"idle-threads", exitAmongIdleThreads}};
  for (size_t Index = 0; Index < sizeof Cases / sizeof *Cases; ++Index)
    if (argc == 3 && strcmp(argv[1], Cases[Index].Name) == 0) {
      Cases[Index].Run(strtol(argv[2], NULL, 10));
      return 0;
    }
  return 2;
}
