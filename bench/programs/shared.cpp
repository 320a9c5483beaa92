// Threads on separate CPUs search one table that none of them changes.
#include "pin.h"

#include <cstdio>
#include <string>
#include <thread>
#include <vector>

namespace {
struct Entry {
  volatile unsigned Key;
  Entry *volatile Next;
};
} // namespace

constexpr unsigned Chains = 256;
constexpr unsigned ChainLength = 4;

static Entry *Table[Chains];

static unsigned search(unsigned Seed, long Searches) {
  unsigned Found = 0;
  for (long I = 0; I < Searches; ++I) {
    Seed = Seed * 1664525 + 1013904223;
    for (const Entry *E = Table[Seed >> 24]; E; E = E->Next)
      Found += E->Key == (Seed >> 8) % 8;
  }
  return Found;
}

int main(int argc, char **argv) {
  const long Searches = 40000000L * (argc > 1 ? std::stoi(argv[1]) : 1);
  const int ThreadCount = argc > 2 ? std::stoi(argv[2]) : 2;
  for (Entry *&Head : Table)
    for (unsigned Key = 0; Key < ChainLength; ++Key)
      Head = new Entry{Key, Head};

  std::vector<unsigned> Found(ThreadCount);
  std::vector<std::thread> Threads;
  Threads.reserve(ThreadCount);
  for (int T = 0; T < ThreadCount; ++T)
    Threads.emplace_back([&, T] {
      pin(T);
      Found[T] = search(T, Searches);
    });
  for (int T = 0; T < ThreadCount; ++T) {
    Threads[T].join();
    std::printf("%u\n", Found[T]);
  }
  std::printf("entries accessed %ld times\n",
              2L * ChainLength * (Chains + Searches * ThreadCount));
}
