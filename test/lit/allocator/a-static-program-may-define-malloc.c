// RUN: %scratch && %any-profile && %cc -c -DOWN %s -o own.o
// RUN: heap-clang -fheap-profile-use=app.heapdata -w -static %s own.o -o app && ./app

#include <stdlib.h>
#include <string.h>

extern char Arena[1 << 20];

#ifdef OWN
_Alignas(16) char Arena[];
static size_t Used;
void *malloc(size_t Size) { return Arena + (Used += 4096 + Size / 16 * 16) - 4096 - Size / 16 * 16; }
void *calloc(size_t Count, size_t Size) { return malloc(Count * Size); }
void *realloc(void *Old, size_t Size) { return Old ? memmove(malloc(Size), Old, Size) : malloc(Size); }
void free(void *Block) {}
#else
int main(void) {
  char *volatile Block = realloc(strdup("text"), 100);
  return Block < Arena || Block >= Arena + sizeof Arena || strcmp(Block, "text") != 0;
}
#endif
