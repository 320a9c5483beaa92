#include "cells.h"

#include <stdio.h>

int main(void) {
  for (int i = 0; i < 10; ++i)
    use_cell(100);
  puts("done");
  return 0;
}
