// The child has the higher peak. The parent writes a profile while libc holds
// a buffer of 4 KiB for its stream.

#include <heapprof/heapprof.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static void *volatile Kept;

static void child(void) {
  free(Kept = malloc(10));
  free(Kept = malloc(1 << 20));
}

static void parent(void) { free(Kept = malloc(8192)); }

int main(void) {
  if (fork() == 0) {
    child();
    return 0;
  }
  wait(NULL);
  parent();
  putchar('\n');
  return heapprof_dump("../running.heapraw");
}
