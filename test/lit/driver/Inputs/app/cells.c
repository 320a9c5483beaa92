#include "cells.h"

#include <stdlib.h>

static volatile long *volatile escaped;

void use_cell(int writes) {
  volatile long *cell = (volatile long *)malloc(sizeof *cell);
  escaped = cell;
  for (int i = 0; i < writes; ++i)
    *cell = i;
  free((void *)cell);
}
