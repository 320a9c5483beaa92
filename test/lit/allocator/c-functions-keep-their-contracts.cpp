// RUN: %cxx %allocator %s -o %t.exe
// RUN: %t.exe
// RUN: env HEAPPROF_HINTS=off %t.exe
// RUN: env HEAPPROF_HINTS=stats %t.exe
// RUN: %on-jemalloc %t.exe && %on-system %t.exe
// RUN: %scratch && %any-profile && %hinted -static %s -o static && ./static

#include "Testing.h"

#include <cerrno>
#include <dlfcn.h>

static bool isAligned(void *Block, size_t Alignment) {
  return Block && uintptr_t(Block) % Alignment == 0;
}

static void checkAlignment() {
  for (size_t Size = 0; Size != 300; ++Size)
    for (int Repeat = 0; Repeat != 3; ++Repeat) {
      void *Block = malloc(Size);
      const size_t Alignment = Size <= 8 && dlsym(RTLD_DEFAULT, "mallctl") ? 8 : 16;
      EXPECT(isAligned(Block, Alignment) && malloc_usable_size(Block) >= Size);
    }
  for (size_t Alignment = 8; Alignment <= 64 * MiB; Alignment *= 2)
    for (size_t Size : {size_t(0), size_t(24), Alignment, Alignment + 1}) {
      void *Three[3] = {aligned_alloc(Alignment, Size),
                        memalign(Alignment, Size)};
      EXPECT(posix_memalign(&Three[2], Alignment, Size) == 0);
      for (void *Block : Three) {
        EXPECT(isAligned(Block, Alignment));
        EXPECT(malloc_usable_size(Block) >= Size);
        static_cast<char *>(Block)[Size ? Size - 1 : 0] = 1;
        free(Block);
      }
    }
  EXPECT(isAligned(memalign(48, 1), 64) && isAligned(valloc(1), Page));
  EXPECT(malloc_usable_size(pvalloc(1)) >= Page);
}

#define EXPECT_NO_MEMORY(Call) EXPECT((errno = 0, !(Call) && errno == ENOMEM))

static void checkFailures() {
  void *Kept = allocate(Placement::fromState(HintWord));
  for (size_t Size : {SIZE_MAX, SIZE_MAX - 8, SIZE_MAX / 2, size_t(1) << 60}) {
    EXPECT_NO_MEMORY(malloc(Size));
    EXPECT_NO_MEMORY(calloc(1, Size));
    EXPECT_NO_MEMORY(realloc(Kept, Size));
    EXPECT_NO_MEMORY(aligned_alloc(64, Size));
    EXPECT_NO_MEMORY(pvalloc(Size));
    void *Result = Kept;
    EXPECT(posix_memalign(&Result, 64, Size) == ENOMEM && Result == Kept);
  }
  EXPECT_NO_MEMORY(calloc(size_t(1) << 32, size_t(1) << 32));
  EXPECT_NO_MEMORY(reallocarray(Kept, size_t(1) << 32, size_t(1) << 32));
  EXPECT_NO_MEMORY(memalign(size_t(1) << 62, 1));
  for (size_t Alignment : {0, 4, 24})
    EXPECT(posix_memalign(&Kept, Alignment, 1) == EINVAL);
  EXPECT(isIntact(Kept));
}

static void checkZeroing() {
  for (size_t Size : {size_t(40), 20 * KiB, MiB, 20 * MiB + 3}) {
    free(allocate(Placement::fromState(HintWord), Size));
    char *Block = static_cast<char *>(calloc(Size, 1));
    EXPECT(size_t(std::count(Block, Block + Size, 0)) == Size);
    free(Block);
  }
  char *Sparse = static_cast<char *>(calloc(256, MiB));
  EXPECT(residentBytes(rangesOf({Sparse + 100 * MiB})) == 0);
  free(Sparse);
}

int main() {
  for (Placement Hint : {Unhinted, Hot, Short})
    with(Hint, [] {
      errno = EDOM;
      free(malloc(4 * MiB));
      free(nullptr);
      EXPECT(realloc(malloc(10), 0) == nullptr);
      EXPECT(errno == EDOM);
      EXPECT(malloc(0) != malloc(0) && realloc(nullptr, 0));
      EXPECT(malloc_usable_size(nullptr) == 0);
      checkAlignment();
      checkFailures();
      checkZeroing();
    });
}
