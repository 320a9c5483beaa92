// RUN: %cxx -c %s -o %t.o
// RUN: %cxx %jemalloc %t.o -o %t -fuse-ld=lld && %t
// RUN: %cxx %jemalloc %t.o -o %t -ljemalloc && %t
// RUN: env HEAPPROF_HINTS=stats %t
// RUN: env MALLOC_CONF=tcache:false,retain:false,dirty_decay_ms:0 %t
// RUN: env MALLOC_CONF=percpu_arena:percpu,tcache_max:1048576,zero:true %t
// RUN: env MALLOC_CONF=prof:true,lg_prof_sample:10,metadata_thp:auto %t

#include <jemalloc/jemalloc.h>

#include "Testing.h"

#include <thread>

const char *malloc_conf = "muzzy_decay_ms:1234";

template <typename T> static T read(const char *Name) {
  T Value{};
  size_t Size = sizeof Value;
  EXPECT(mallctl(Name, &Value, &Size, nullptr, 0) == 0);
  return Value;
}

static void checkSizeClasses() {
  for (size_t Size = 1; Size < MiB; Size += 1 + Size / 8) {
    void *Block = malloc(Size);
    EXPECT(sallocx(Block, 0) == nallocx(Size, 0));
    Block = realloc(Block, Size * 2 / 3 + 1);
    EXPECT(malloc_usable_size(Block) == nallocx(Size * 2 / 3 + 1, 0));
    sdallocx(Block, Size * 2 / 3 + 1, 0);

    const int Flags = MALLOCX_ZERO | MALLOCX_ALIGN(256);
    char *Zeroed = static_cast<char *>(mallocx(Size, Flags));
    EXPECT(uintptr_t(Zeroed) % 256 == 0);
    EXPECT(size_t(std::count(Zeroed, Zeroed + Size, 0)) == Size);
    std::memset(Zeroed, 1, Size);
    const size_t Grown = xallocx(Zeroed, Size, Size, Flags);
    EXPECT(Grown >= Size && Grown == sallocx(Zeroed, 0));
    free(Zeroed);
  }
}

/// However a block goes, its place is not given to another class.
static void checkClassesStayApart() {
  const unsigned HotArena = arenaOf(allocate(Hot));
  const int OwnCache = MALLOCX_TCACHE(read<unsigned>("tcache.create"));
  const auto Make = [] { return with(Hot, [] { return mallocx(48, 0); }); };
  for (int Round = 0; Round != 300; ++Round) {
    free(Make());
    dallocx(Make(), 0);
    dallocx(Make(), OwnCache);
    sdallocx(Make(), 48, 0);
    free(with(Cold, [&] { return rallocx(Make(), 500, 0); }));
    free(rallocx(Make(), 500, OwnCache));
    free(with(Hot, [] { return rallocx(allocate(Unhinted), 500, 0); }));
    for (void *Other : {malloc(48), mallocx(48, OwnCache), allocate(Cold)})
      EXPECT(arenaOf(Other) != HotArena);
    EXPECT(arenaOf(Make()) == HotArena);
    EXPECT(arenaOf(rallocx(Make(), 5000, 0)) == HotArena);
  }
}

static void checkOwnArenaWins() {
  unsigned Own = read<unsigned>("arenas.create");
  const int Flags = MALLOCX_ARENA(Own) | MALLOCX_TCACHE_NONE;
  with(Hot, [&] {
    EXPECT(arenaOf(mallocx(48, Flags)) == Own);
    EXPECT(arenaOf(rallocx(malloc(48), 5000, Flags)) == Own);
  });
  std::thread([&] {
    allocateMany(Hot, 64 * KiB);
    EXPECT(mallctl("thread.arena", nullptr, nullptr, &Own, sizeof Own) == 0);
    mallctl("thread.tcache.flush", nullptr, nullptr, nullptr, 0);
    EXPECT(arenaOf(allocate(Hot)) == Own);
  }).join();
}

/// jemalloc holds its control lock while libc allocates for the new thread.
static void checkControlUnderNewHint() {
  bool On = true;
  EXPECT(with(Medium, [&] {
           return mallctl("background_thread", nullptr, nullptr, &On, sizeof On);
         }) == 0);
}

int main() {
  EXPECT(read<ssize_t>("opt.muzzy_decay_ms") == 1234);
  for (Placement Hint : {Unhinted, Hot, Short})
    with(Hint, checkSizeClasses);
  checkClassesStayApart();
  checkOwnArenaWins();
  checkControlUnderNewHint();
}
