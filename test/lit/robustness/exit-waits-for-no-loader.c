// A child that inherits the loader's lock from another thread can still exit.
// RUN: %scratch && heap-clang -O1 -fheap-profile %s -o app && timeout 60 ./app
// RUN: %check-profile %s *.heapraw
// TOTALS: len(processes) == 2

#define _GNU_SOURCE
#include "../Inputs/support.h"
#include <link.h>
#include <pthread.h>
#include <semaphore.h>
#include <sys/wait.h>
#include <unistd.h>

static sem_t Inside, Done;

static int stay(struct dl_phdr_info *, size_t, void *) {
  sem_post(&Inside);
  sem_wait(&Done);
  return 1;
}

static void *iterate(void *) { return (void *)(long)dl_iterate_phdr(stay, NULL); }

int main(void) {
  pthread_t Thread;
  pthread_create(&Thread, NULL, iterate, NULL);
  sem_wait(&Inside);
  if (fork() == 0)
    exit(0);
  int Status;
  REQUIRE(wait(&Status) > 0 && Status == 0);
  sem_post(&Done);
  pthread_join(Thread, NULL);
}
