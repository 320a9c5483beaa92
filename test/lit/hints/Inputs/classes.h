// Gives a block the figures of a class.

#include "../../Inputs/extend_run.h"
#include "../../Inputs/support.h"

#define HOT(Block) touch((void *)(Block), 1000000)
#define COLD(Block) touch((void *)(Block), 1)
#define BRIEF(Block) free(COLD(Block))
#define TIMES(Count) for (int Time = 0; Time < OPAQUE(Count); ++Time)

// Makes whatever is still live long-lived, and whatever was freed short-lived.
static inline int linger(void) { return extendRun(12); }
