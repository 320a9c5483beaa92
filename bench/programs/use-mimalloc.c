// Makes a mimalloc that was built not to replace malloc do so:
//
//   clang -O2 -shared -fPIC -fno-plt use-mimalloc.c -I$P/include -L$P/lib
//     -Wl,-rpath,$P/lib -lmimalloc -o libuse-mimalloc.so
#include <mimalloc.h>

// NOLINTBEGIN(*-identifier-naming,*-parameter-name,*-internal-linkage)
void *malloc(size_t Size) { return mi_malloc(Size); }
void *calloc(size_t Count, size_t Size) { return mi_calloc(Count, Size); }
void *realloc(void *Block, size_t Size) { return mi_realloc(Block, Size); }
void free(void *Block) { mi_free(Block); }
size_t malloc_usable_size(void *Block) { return mi_usable_size(Block); }
void *aligned_alloc(size_t Alignment, size_t Size) {
  return mi_aligned_alloc(Alignment, Size);
}
int posix_memalign(void **Result, size_t Alignment, size_t Size) {
  return mi_posix_memalign(Result, Alignment, Size);
}
// NOLINTEND(*-identifier-naming,*-parameter-name,*-internal-linkage)
