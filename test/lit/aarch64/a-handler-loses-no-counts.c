// A signal that comes between the load and the store of an update. Here it is
// the store's own fault, as the counter's page has been made read-only.
// REQUIRES: aarch64
// RUN: %scratch && heap-clang -O1 -fheap-profile %s -o app && ./app
// RUN: %check-profile %s *.heapraw

#include "../Inputs/support.h"
#include <signal.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

extern uint16_t *__heapprof_first_stripe;
static char *Block;
static volatile int Faults;

static void protect(int How) {
  const uintptr_t Counter = (uintptr_t)&__heapprof_first_stripe[(uintptr_t)Block / 16];
  REQUIRE(mprotect((void *)(Counter & -getpagesize()), 1, How) == 0);
}

static void onFault(int Signal) {
  protect(PROT_READ | PROT_WRITE);
  touch(Block, 40000);
  // The stack goes on through the interrupted routine, which is a leaf.
  keep(malloc(1)); // EXPECT-EACH: "main" in functions, not truncated
  ++Faults;
}

int main(void) {
  Block = malloc(16); // EXPECT: accesses.total == 1 + 3 * 40000 + 1 + 100 + 2
  touch(Block, 1);
  signal(SIGSEGV, onFault);
  protect(PROT_READ);
  *(volatile char *)Block = 1;
  protect(PROT_READ);
  touch(Block, 100);
  protect(PROT_READ);
  memset(Block, 0, OPAQUE(16));
  REQUIRE(Faults == 3);
}
