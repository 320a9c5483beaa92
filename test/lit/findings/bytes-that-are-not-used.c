// RUN: %scratch
// RUN: heap-clang -O1 -fheap-profile=detail %s -o app
// RUN: %{check} %s ./app
// RUN: %{check} /dev/null ./app repaired

#include "../Inputs/support.h"
#include <string.h>

enum { KiB = 1024, Count = 100 };

static int Repaired;

static NOINLINE void use(char *Block, int Written, int Read) {
  memset(keep(Block), 1, Written);
  for (int I = 0; I < Read; ++I)
    (void)((volatile char *)Block)[I];
}

static NOINLINE void journal(void) {
  const int Size = Repaired ? 64 : 64 * KiB;
  char *Log = malloc(Size); // FINDING: write-only: 64 KiB is written but never
  use(Log, Size, Repaired ? Size : 0);
  free(Log);
}

static NOINLINE void clearsTooMuch(void) {
  const int Size = Repaired ? KiB : 33 * KiB;
  char *Table = malloc(Size); // FINDING: write-only: touched, 1 KiB were read
  use(Table, Size, KiB);
  free(Table);
}

static NOINLINE void names(void) {
  char *Names[Count];
  for (int I = 0; I < OPAQUE(Count); ++I) {
    const int Size = OPAQUE(Repaired ? 24 : KiB);
    Names[I] = malloc(Size); // FINDING: untouched: used offsets 24 to 1,023
    use(Names[I], 24, 24);
  }
  for (int I = 0; I < Count; ++I)
    free(Names[I]);
}

int main(int NumArguments, char **Arguments) {
  Repaired = NumArguments > 1;
  journal();
  clearsTooMuch();
  names();
}
