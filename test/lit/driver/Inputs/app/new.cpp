// A replacement for cells.c that goes through operator new.
#include "cells.h"

static volatile long *volatile escaped;

void use_cell(int writes) {
  volatile long *cell = new long;
  escaped = cell;
  for (int i = 0; i < writes; ++i)
    *cell = i;
  delete cell;
}
