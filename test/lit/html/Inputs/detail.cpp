#include "../../Inputs/support.h"
#include <heapprof/heapprof.h>
#include <string.h>

struct Account {
  volatile char Kind;
  volatile long Balance;
  char Note[56];
  volatile int Visits;
};

static NOINLINE void typed() {
  Account *All = new Account[100];
  for (int I = 0; I < 100; ++I) {
    All[I].Kind = 1;
    All[I].Balance = 0;
    All[I].Visits = All[I].Balance + All[I].Balance;
  }
  delete[] All;
}

static NOINLINE void untyped() {
  char *Block = static_cast<char *>(keep(malloc(OPAQUE(2000))));
  for (int I = 0; I < 60; ++I)
    touch(Block + I, I + 1);
  free(Block);
}

static NOINLINE void pooled() {
  static char Arena[8192];
  heapprof_pool_alloc(Arena, sizeof Arena);
  memset(keep(Arena), 1, sizeof Arena);
  heapprof_pool_free(Arena);
}

int main() {
  typed();
  untyped();
  pooled();
}
