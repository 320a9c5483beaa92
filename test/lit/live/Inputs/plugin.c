#include <stdlib.h>

void in_plugin(void) { free(calloc(7, 11)); }
