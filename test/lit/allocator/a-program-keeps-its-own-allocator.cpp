// Its own functions take placed blocks too, and `free` takes its blocks.
// RUN: %scratch && %any-profile
// RUN: for flags in "-DJE -ljemalloc" "-DJE -fheap-profile-allocator=jemalloc -fuse-ld=lld" \
// RUN:     "-DJE -static -ljemalloc" "-DJE -ljemalloc -fheap-profile" \
// RUN:     "-DMI -lmimalloc" "-DTC -Wl,--as-needed -ltcmalloc_minimal" \
// RUN:     "-DTC -ltcmalloc_minimal -fheap-profile-allocator=jemalloc"; do \
// RUN:   %hinted %s $flags -o app && ./app && env HEAPPROF_HINTS=stats ./app || exit 1; done
//
// RUN: echo 'void *malloc(unsigned long); int main() { return !malloc(1); }' > use.c
// RUN: heap-clang -fheap-profile-use=app.heapdata use.c -l:libjemalloc_pic.a -lm -o app 2>&1 \
// RUN:   | grep 'warning: hints have no effect'
// RUN: llvm-nm app | grep ' T mallctl$' && ./app

#include "Testing.h"

#if defined(JE)
#include <jemalloc/jemalloc.h>
const char *malloc_conf = "muzzy_decay_ms:1234";
static void *own(size_t Size) { return mallocx(Size, 0); }
static bool isOwn(void *Block) {
  unsigned Arena;
  ssize_t Decay;
  size_t Size = sizeof Decay;
  EXPECT(mallctl("opt.muzzy_decay_ms", &Decay, &Size, nullptr, 0) == 0 && Decay == 1234);
  Size = sizeof Arena;
  return mallctl("arenas.lookup", &Arena, &Size, &Block, sizeof Block) == 0;
}
static size_t measure(void *Block) { return std::min(sallocx(Block, 0), xallocx(Block, 48, 0, 0)); }
static void *resize(void *Block, size_t Size) {
  Block = rallocx(Block, Size, MALLOCX_ALIGN(512) | MALLOCX_ZERO);
  EXPECT(uintptr_t(Block) % 512 == 0 && static_cast<char *>(Block)[Size - 1] == 0);
  return Block;
}
static void release(void *Block, bool Sized) { Sized ? sdallocx(Block, 48, 0) : dallocx(Block, 0); }
#elif defined(MI)
#include <mimalloc.h>
static void *own(size_t Size) { return mi_malloc(Size); }
static bool isOwn(void *Block) { return mi_is_in_heap_region(Block); }
static size_t measure(void *Block) { return mi_usable_size(Block); }
static void *resize(void *Block, size_t Size) { return mi_reallocf(Block, Size); }
static void release(void *Block, bool Sized) { Sized ? mi_free_size(Block, 48) : mi_free(Block); }
#else
#include <gperftools/malloc_extension_c.h>
#include <gperftools/tcmalloc.h>
static void *own(size_t Size) { return tc_malloc(Size); }
static bool isOwn(void *Block) { return MallocExtension_GetOwnership(Block) == MallocExtension_kOwned; }
static size_t measure(void *Block) { return tc_malloc_size(Block); }
static void *resize(void *Block, size_t Size) { return tc_realloc(Block, Size); }
static void release(void *Block, bool Sized) { Sized ? tc_free_sized(Block, 48) : tc_delete_nothrow(Block, std::nothrow); }
#endif

int main() {
  EXPECT(isOwn(allocate(Unhinted)) && isOwn(allocate(Hot, 5000)));
  std::set<uintptr_t> Seen;
  for (int Round = 0; Round != 2000; ++Round)
    for (Placement Hint : {Hot, Unhinted}) {
      void *Block = allocate(Hint);
      EXPECT(measure(Block) == 48);
      Seen.insert(Hint == Hot ? uintptr_t(Block) / Slab : 0);
      release(Block, Round % 2);
      Block = resize(allocate(Hint), 700);
      EXPECT(isIntact(Block) && isOwn(Block));
      std::free(Block);
      Block = with(Hint, [] { return std::realloc(std::memset(own(48), 0x5a, 48), 300); });
      EXPECT(isIntact(Block));
      std::free(Block);
    }
  // The placed blocks really were freed.
  EXPECT(Seen.size() == 2);
}
