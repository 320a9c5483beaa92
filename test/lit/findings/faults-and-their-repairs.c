// RUN: %scratch
// RUN: heap-clang -O1 -fheap-profile %s -o app
// RUN: %mark-start %{check} %s ./app
// RUN: %mark-start %{check} /dev/null ./app repaired

#include "../Inputs/extend_run.h"
#include "../Inputs/support.h"

enum { MiB = 1 << 20, Rounds = 10000 };

static int Repaired;

static NOINLINE void leak(void) {
  void *Block = touch(malloc(7), 1); // FINDING: leak: 7 B is never freed
  if (Repaired)
    free(Block);
}

static NOINLINE void oneAtATime(void) {
  char Buffer[64];
  for (int I = 0; I < OPAQUE(Rounds); ++I)
    if (Repaired)
      touch(Buffer, 1);
    else
      free(touch(malloc(64), 1)); // FINDING: never-overlapping: buffer of 64 B
}

static NOINLINE void queue(void) {
  void *Slots[4] = {0};
  for (int I = 0; I < OPAQUE(Rounds); ++I) {
    void **Slot = &Slots[I % 4];
    if (!Repaired || !*Slot) {
      free(*Slot);
      *Slot = malloc(32); // FINDING: churn: 10,000 short-lived
    }
    touch(*Slot, 1);
  }
  for (int I = 0; I < 4; ++I)
    free(Slots[I]);
}

// No context overlaps itself, but one buffer would not do for both.
static NOINLINE void *obtain(void) {
  return touch(malloc(16), 1); // FINDING: churn: 20,000 short-lived
}

static NOINLINE void pairs(void) {
  for (int I = 0; I < (Repaired ? 1 : OPAQUE(Rounds)); ++I) {
    void *First = obtain();
    free(obtain());
    free(First);
  }
}

static NOINLINE void append(void) {
  char *Text = Repaired ? malloc(2000) : NULL;
  for (int Size = 1; Size <= OPAQUE(2000); ++Size) {
    if (!Repaired)
      Text = realloc(Text, Size); // FINDING: growth: double the capacity
    touch(Text + Size - 1, 1);
  }
  free(Text);
}

int main(int Count, char **Arguments) {
  Repaired = Count > 1;
  char *Spare = NULL;
  if (!Repaired)
    Spare = keep(malloc(MiB)); // FINDING: unused: 1 MiB has no counted access
  char *Table = malloc(Repaired ? 100 : 2 * MiB); // FINDING: cold: 2 MiB is
  touch(Table, 100);
  leak();
  oneAtATime();
  queue();
  pairs();
  append();
  // Makes the table long-lived, however slowly the process starts.
  extendRun(2);
  free(Table);
  free(Spare);
}
