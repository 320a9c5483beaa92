// RUN: %scratch && heap-clang -O2 -fheap-profile=detail %s -o app -pthread && ./app
// RUN: %check-profile %s early.raw

#include "../../Inputs/support.h"
#include <heapprof/heapprof.h>
#include <pthread.h>

struct Node {
  long Key, Value;
};

static pthread_barrier_t Turn;
static int Calls;

// Holds the thread where a dump tends to stop it: after the allocation, and
// before the type is announced.
NOINLINE void *allocate(size_t Size) {
  void *New = keep(malloc(Size));
  if (++Calls == 3) {
    pthread_barrier_wait(&Turn);
    pthread_barrier_wait(&Turn);
  }
  return New;
}

static void *work(void *Unused) {
  for (int I = 0; I < OPAQUE(3); ++I) {
    // EXPECT: allocations == 3, detail.type.name == "Node"
    volatile struct Node *Each = allocate(sizeof(struct Node));
    Each->Key = 1;
  }
  return Unused;
}

int main(void) {
  pthread_t Worker;
  pthread_barrier_init(&Turn, 0, 2);
  REQUIRE(pthread_create(&Worker, 0, work, 0) == 0);
  pthread_barrier_wait(&Turn);
  heapprof_dump("early.raw");
  pthread_barrier_wait(&Turn);
  pthread_join(Worker, 0);
}
