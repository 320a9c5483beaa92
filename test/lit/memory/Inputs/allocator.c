// A small allocator, which has blocks of 8 bytes and checks sized frees. With
// PREFIXED it has jemalloc's names, and otherwise it replaces libc's.

#include <stdint.h>
#include <string.h>
#include <sys/mman.h>

#ifdef PREFIXED
#define NAME(Name) je_##Name
#else
#define NAME(Name) Name
#endif

enum { Room = 1 << 24 };
static char *Memory;
static uint32_t Used, Sizes[Room / 8];

// Like jemalloc, it maps memory before the program first calls it.
__attribute__((constructor)) static void start(void) {
  if (!Memory)
    Memory = mmap(0, Room, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
}

static size_t classOf(size_t Size) { return Size <= 8 ? 8 : (Size + 15) / 16 * 16; }

size_t NAME(malloc_usable_size)(void *Block) { return Sizes[((char *)Block - Memory) / 8]; }

void *NAME(malloc)(size_t Size) {
  start();
  Size = classOf(Size);
  Used = (Size > 8 ? (Used + 15) / 16 * 16 : Used) + Size;
  Sizes[(Used - Size) / 8] = Size;
  return Memory + Used - Size;
}

void *NAME(calloc)(size_t Count, size_t Size) { return NAME(malloc)(Count * Size); }

void NAME(free)(void *Block) {}

void NAME(sdallocx)(void *Block, size_t Size, int Flags) {
  if (classOf(Size) != NAME(malloc_usable_size)(Block))
    __builtin_trap();
}

void *NAME(realloc)(void *Old, size_t Size) {
  void *New = NAME(malloc)(Size);
  const size_t OldSize = Old ? NAME(malloc_usable_size)(Old) : 0;
  return memcpy(New, Old, OldSize < Size ? OldSize : Size);
}
