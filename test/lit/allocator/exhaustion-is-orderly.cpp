// qemu-user would need memory within the same limits.
// UNSUPPORTED: emulated
// RUN: %cxx %allocator %s -o %t
// RUN: (ulimit -v 400000 && %on-system %t) && (ulimit -d 400000 && %on-system %t)
// RUN: %on-system %t late-limit && %on-system %t blocked

#include "Testing.h"
#include <cerrno>
#include <sys/resource.h>

int main(int Argc, char **Arguments) {
  const std::string Case = Argc > 1 ? Arguments[1] : "";
  void *First = allocate(Hot);
  if (Case == "blocked") {
    // Something else is mapped in the pool's way, so the rest goes elsewhere.
    void *Next = (void *)((uintptr_t(First) | (2 * MiB - 1)) + 1);
    EXPECT(mmap(Next, Page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) == Next);
    const Blocks All = allocateMany(Hot, 8 * MiB);
    EXPECT(share({First}, {All.front()}, Slab) && !share({First}, {All.back()}, 1024 * MiB));
    freeAll(All);
    return 0;
  }
  const rlimit Limit{400 * MiB, 400 * MiB};
  if (Case == "late-limit")
    EXPECT(setrlimit(RLIMIT_AS, &Limit) == 0);

  // The program gets nearly all of its limit, fails, and can go on.
  for (int Round = 0; Round != 2; ++Round) {
    void *List = nullptr;
    size_t Count = 0;
    while (void *Block = with(Cold, [] { return std::malloc(KiB); }))
      *static_cast<void **>(Block) = std::exchange(List, Block), ++Count;
    EXPECT(errno == ENOMEM && Count * KiB > 350 * MiB);
    while (List)
      std::free(std::exchange(List, *static_cast<void **>(List)));
  }
}
