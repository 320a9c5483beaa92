// levelN() allocates once from each of 10^N distinct stacks.
#ifndef HEAPPROF_BENCH_PROGRAMS_STACKS_H
#define HEAPPROF_BENCH_PROGRAMS_STACKS_H

#include <stdlib.h>

#define APART __attribute__((noinline, unused)) static

static _Thread_local void *volatile Seen;

APART void level0(void) {
  volatile char *Object = malloc(24);
  *Object = 1;
  free((void *)Object);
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

#endif
