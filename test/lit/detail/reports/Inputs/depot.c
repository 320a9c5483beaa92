// Every access is volatile, so the counts follow from the source.

#include <heapprof/heapprof.h>
#include <stdlib.h>

#define NOINLINE __attribute__((noinline))

struct Parcel {
  char Tag;
  long Weight;
  char Label[56];
  int Stamp;
};

static volatile size_t ScratchSize = 2000;

NOINLINE static void parcels(void) {
  for (int I = 0; I < 10; ++I) {
    volatile struct Parcel *P = malloc(sizeof(struct Parcel));
    P->Weight = I;
    for (int J = 0; J < 7000; ++J)
      (void)P->Weight;
    P->Stamp = I;
    free((void *)P);
  }
}

NOINLINE static void shelf(void) {
  volatile struct Parcel *All = calloc(5, sizeof(struct Parcel));
  for (int I = 0; I < 5; ++I)
    (void)All[I].Tag;
  free((void *)All);
}

NOINLINE static void scratch(void) {
  void *Block = malloc(ScratchSize);
  for (int I = 0; I < 16; ++I)
    ((volatile char *)Block)[I] = 1;
  (void)((volatile char *)Block)[1999];
  free(Block);
}

NOINLINE static void carve(void *Slot) {
  heapprof_pool_alloc(Slot, 24);
  for (int I = 0; I < 30; ++I)
    (void)*(volatile long *)Slot;
  heapprof_pool_free(Slot);
}

NOINLINE static void arena(void) {
  void *Block = malloc(ScratchSize / 2);
  *(volatile long *)Block = 0;
  carve((char *)Block + 64);
  free(Block);
}

int main(void) {
  parcels();
  shelf();
  scratch();
  arena();
}
