// Allocates from 10^N distinct stacks, N being the argument, from 1 to 6.
#include "stacks.h"

int main(int argc, char **argv) {
  void (*const Levels[])(void) = {level0, level1, level2, level3,
                                  level4, level5, level6};
  const unsigned long Depth = argc > 1 ? strtoul(argv[1], NULL, 10) : 4;
  if (Depth >= sizeof Levels / sizeof *Levels)
    return 2;
  Levels[Depth]();
  return 0;
}
