// A thread that runs its key destructors does not hand its counters to the next.
// RUN: %scratch && heap-clang -O1 -fheap-profile %s -o app && ./app
// RUN: %check-profile %s *.heapraw
// TOTALS: kinds == []

#include "../Inputs/support.h"
#include <pthread.h>

enum { Count = 20000000 };
static pthread_key_t Key;
static pthread_barrier_t Meeting;
static char *Shared;

static void *work(void *) {
  pthread_barrier_wait(&Meeting);
  return touch(Shared, Count);
}

static void destroy(void *Round) {
  if ((long)Round < 3) {
    pthread_setspecific(Key, (char *)Round + 1);
    return;
  }
  pthread_barrier_wait(&Meeting);
  work(NULL);
}

static void *end(void *) { return (void *)(long)pthread_setspecific(Key, (void *)1); }

int main(void) {
  Shared = malloc(8); // EXPECT: accesses.total == 2 * 20000000
  pthread_key_create(&Key, destroy);
  pthread_barrier_init(&Meeting, NULL, 2);
  pthread_t Ending, Starting;
  pthread_create(&Ending, NULL, end, NULL);
  pthread_barrier_wait(&Meeting);
  pthread_create(&Starting, NULL, work, NULL);
  pthread_join(Ending, NULL);
  pthread_join(Starting, NULL);
}
