#include <stdlib.h>

void *xmalloc(size_t Size) { return malloc(Size); }
void *xcalloc(size_t Count, size_t Size) { return calloc(Count, Size); }

/// Its first object is at the start of its chunk.
void *bump(size_t Size) {
  static char *Next;
  if (!Next)
    Next = malloc(4800);
  Next += Size;
  return Next - Size;
}
