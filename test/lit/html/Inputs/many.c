// usage: many DEPTH
// Allocates in 16^DEPTH contexts, of all classes.

#include <stdlib.h>

static void *volatile Kept;
static void descend(int Depth, unsigned Path);

#define STEP(N)                                                                \
  static void step##N(int Depth, unsigned Path) {                              \
    descend(Depth - 1, Path * 16 + N);                                         \
  }
#define EACH(F)                                                                \
  F(0) F(1) F(2) F(3) F(4) F(5) F(6) F(7)                                      \
  F(8) F(9) F(10) F(11) F(12) F(13) F(14) F(15)
#define CALL(N) step##N(Depth, Path);
EACH(STEP)

static void descend(int Depth, unsigned Path) {
  if (Depth != 0) {
    EACH(CALL)
    return;
  }
  const unsigned Hash = (Path + 1) * 2654435761u >> 8;
  for (unsigned Count = 0; Count != 1 + Hash % 5; ++Count) {
    volatile char *Object = Kept = malloc((8 + Hash % 97) << Count);
    for (unsigned I = 0; I != 1u << Hash % 11; ++I)
      *Object = 1;
    if (Hash % 3 != 0)
      free((void *)Object);
  }
}

int main(int Argc, char **Argv) { descend(atoi(Argv[Argc - 1]), 0); }
