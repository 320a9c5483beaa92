// None of this memory is wasted, though its contexts lack the reads.
// RUN: %scratch
// RUN: heap-clang -O1 -fheap-profile -DPLAIN -c %s -o plain.o
// RUN: heap-clang -O1 -fheap-profile=detail %s plain.o -o app
// RUN: %{check} /dev/null ./app
// RUN: %{check} /dev/null ./app fork

#include "../Inputs/support.h"
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { Size = 48 << 10 };

static NOINLINE void scan(volatile char *Block, int Length) {
  for (int I = 0; I < Length; ++I)
    (void)Block[I];
}

#ifdef PLAIN
void scanPlainly(char *Block) { scan(Block, Size); }
#else
void scanPlainly(char *Block);

static char *fill(char *Block) { return keep(memset(keep(Block), 1, Size)); }

int main(int NumArguments, char **Arguments) {
  if (NumArguments > 1) {
    char *Inherited = fill(malloc(Size));
    if (fork() == 0) {
      scan(Inherited, Size);
      exit(0);
    }
    wait(NULL);
    free(Inherited);
    return 0;
  }

  char *Shared = fill(malloc(Size));
  scanPlainly(Shared);
  free(Shared);

  char *Moved = fill(malloc(Size));
  Moved = realloc(Moved, Size + 1);
  scan(Moved, 10);
  free(Moved);
}
#endif
