// ThreadSanitizer does not start under qemu-user.
// UNSUPPORTED: emulated
// The core alone, without any `malloc`, so that ThreadSanitizer can watch it.
// RUN: %cxx -g -fsanitize=thread %s %root/allocator/slabs/Heap.cpp %root/allocator/slabs/Pool.cpp -o %t
// RUN: for seed in 1 2 3; do %t $seed || exit 1; done

#include "Testing.h"
#include "allocator/slabs/Heap.h"
#include <mutex>
#include <random>
#include <thread>

using heapprof::alloc::Heap;

static heapprof::alloc::Pool Slabs;
static Heap Heaps[4];

struct Made {
  unsigned char *Block;
  size_t Size;
  uint8_t Hint, Fill;
};
static std::mutex Handover;
static std::vector<Made> Handed;

static void end(const Made &Each, Heap *Own) {
  EXPECT(Slabs.contains(Each.Block) && Slabs.slabOf(Each.Block).Hint == Each.Hint);
  EXPECT(size_t(std::count(Each.Block, Each.Block + Each.Size, Each.Fill)) == Each.Size);
  Heap::deallocate(Slabs, Each.Block, Own);
}

static void work(Heap &Own, unsigned Seed) {
  std::mt19937 Random(Seed);
  std::vector<Made> Live;
  for (int Phase = 0; Phase != 30; ++Phase) {
    for (size_t Count = Random() % 3000; Count != 0; --Count) {
      Made New = {nullptr, std::array<size_t, 4>{8, 48, 200, 1024}[Random() % 4],
                  uint8_t(1 + Random() % 2), uint8_t(Random())};
      New.Block = static_cast<unsigned char *>(Own.allocate(Slabs, New.Hint, New.Size));
      std::memset(New.Block, New.Fill, New.Size);
      Live.push_back(New);
    }
    std::ranges::shuffle(Live, Random);
    std::vector<Made> Theirs(Live.begin() + Live.size() / 2, Live.end());
    Live.resize(Live.size() / 2);
    Handover.lock(), Theirs.swap(Handed), Handover.unlock();
    for (size_t Keep = Random() % (Live.size() + 1); Live.size() > Keep || !Theirs.empty();) {
      auto &From = Live.size() > Keep && (Theirs.empty() || Random() % 2) ? Live : Theirs;
      end(From.back(), &Own);
      From.pop_back();
    }
    if (Phase % 8 == 0)
      Own.flush(Slabs), Slabs.trim();
  }
  for (const Made &Each : Live)
    end(Each, &Own);
}

int main(int, char **Arguments) {
  {
    std::vector<std::jthread> Threads;
    for (Heap &Each : Heaps)
      Threads.emplace_back(work, std::ref(Each), 10 * std::atoi(Arguments[1]) + Threads.size());
  }
  for (const Made &Each : Handed)
    end(Each, nullptr);

  // Every slab has come back, but for the few whose last frees coincided.
  for (Heap &Each : Heaps)
    Each.flush(Slabs);
  Slabs.trim();
  const uintptr_t Start = uintptr_t(Heaps[0].allocate(Slabs, 9, 8)) / (2 * MiB) * (2 * MiB);
  EXPECT(residentBytes({Start}, 64 * MiB) <= 10 * Slab);
}
