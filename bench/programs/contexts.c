// Allocates from 10^N distinct stacks, N being the argument, from 1 to 6.
#include <stdlib.h>

#define APART __attribute__((noinline)) static

static void *volatile Seen;

APART void level0(void) {
  *(volatile char *)(Seen = malloc(24)) = 1;
  free(Seen);
}

// The store keeps the frame, and makes each function differ from the others.
#define WAY(Level, Next, Number)                                               \
  APART void Level##Way##Number(void) {                                        \
    Next();                                                                    \
    Seen = (char *)&Seen + (Number);                                           \
  }

#define EACH_WAY(Do, Level, Next)                                              \
  Do(Level, Next, 0) Do(Level, Next, 1) Do(Level, Next, 2) Do(Level, Next, 3)  \
      Do(Level, Next, 4) Do(Level, Next, 5) Do(Level, Next, 6)                 \
          Do(Level, Next, 7) Do(Level, Next, 8) Do(Level, Next, 9)

#define CALL(Level, Next, Number) Level##Way##Number();

#define LEVEL(Level, Next)                                                     \
  EACH_WAY(WAY, Level, Next)                                                   \
  APART void Level(void) { EACH_WAY(CALL, Level, Next) Seen = NULL; }

LEVEL(level1, level0)
LEVEL(level2, level1)
LEVEL(level3, level2)
LEVEL(level4, level3)
LEVEL(level5, level4)
LEVEL(level6, level5)

int main(int argc, char **argv) {
  void (*const Levels[])(void) = {level0, level1, level2, level3,
                                  level4, level5, level6};
  const unsigned long Depth = argc > 1 ? strtoul(argv[1], NULL, 10) : 4;
  if (Depth >= sizeof Levels / sizeof *Levels)
    return 2;
  Levels[Depth]();
  return 0;
}
