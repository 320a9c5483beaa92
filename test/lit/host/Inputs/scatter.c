// Asks for pages all over the address space, as V8 does.
#include <sys/mman.h>

__attribute__((constructor)) static void scatter(void) {
  for (long TiB = 2; TiB < 128; TiB += 8)
    mmap((void *)(TiB << 40), 4096, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
}
