// REQUIRES: aarch64
// RUN: %scratch
// RUN: for flags in "" -fheap-profile-update=atomic -fheap-profile={detail,sampled}; do \
// RUN:   heap-clang -O2 -fheap-profile $flags %s -o app && rm -f *.heapraw && \
// RUN:   HEAPPROF_OPTIONS=sample_bytes=0:sample_accesses=1 ./app && \
// RUN:   %check-profile %s *.heapraw || exit 1; done
// RUN: heap-clang -O2 -fheap-profile=detail %s -o app && rm -f *.heapraw && ./app
// RUN: %check-profile %s *.heapraw --prefix=DETAIL
//
// With memory tagging, malloc itself gives each block a tag, and checks it.
// RUN: heap-clang -O2 -fheap-profile -DCHECKED %s -o app && rm -f *.heapraw
// RUN: %if emulated %{ GLIBC_TUNABLES=glibc.mem.tagging=3 ./app && %check-profile %s *.heapraw \
// RUN:   && %check-profile %s *.heapraw --prefix=SCAN %}

#include "../Inputs/support.h"
#include <heapprof/heapprof.h>
#include <stdint.h>
#include <string.h>

static char *tagged(void *Block, uintptr_t Tag) {
#ifdef CHECKED
  REQUIRE((uintptr_t)Block >> 56 != 0);
  return keep(Block);
#else
  return keep((void *)((uintptr_t)Block | Tag << 56));
#endif
}

static char *volatile Kept;

int main(void) {
  // EXPECT: accesses.total == 3 * 100000 + 1, leaked_bytes == 0
  // DETAIL-EXPECT: detail.bytes_written == 300001, detail.bytes_touched == 3
  char *Block = malloc(64);
  touch(tagged(Block, 0x01), 100000);
  touch(tagged(Block, 0x80) + 20, 100000);
  touch(tagged(Block, 0xff) + 63, 100000);
  free(touch(Block, 1));

  // EXPECT: accesses.total == 2 * 1000 // 8
  // DETAIL-EXPECT: detail.bytes_written == 1000, detail.bytes_read == 1000
  char *Copied = malloc(2000);
  memset(tagged(Copied, 0x5a), 1, OPAQUE(1000));
  REQUIRE(memchr(tagged(Copied, 0xa5), 0, OPAQUE(1000)) == NULL);
  free(Copied);

  char *Arena = malloc(256);
  // DETAIL-EXPECT: accesses.total == 7, leaked_bytes == 0
  heapprof_pool_alloc(tagged(Arena, 3), 32);
  heapprof_pool_free(touch(tagged(Arena, 4), 7));
  free(Arena);

  // SCAN-EXPECT: reachable_bytes == 24
  // DETAIL-EXPECT: reachable_bytes == 24
  void **Holder = malloc(24);
  // SCAN-EXPECT: reachable_bytes == 40
  // DETAIL-EXPECT: reachable_bytes == 40
  *Holder = tagged(malloc(40), 0xc3);
  Kept = tagged(Holder, 0x7f);
}
