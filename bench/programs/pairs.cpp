// Allocates and frees 16 frames below main, directly or within libstdc++.
#include <cstdio>
#include <cstdlib>
#include <string>

constexpr long PairsPerScale = 5000000;

static void *volatile Seen;
static volatile size_t Length = 40;

static void direct() {
  void *Block = Seen = std::malloc(Length);
  std::free(Block);
}

static void throughLibrary() {
  std::string Text(Length, 'x');
  Seen = Text.data();
}

template <int Depth>
[[gnu::noinline]] static void descend(void (*Pair)(), long Count) {
  if constexpr (Depth > 1)
    descend<Depth - 1>(Pair, Count);
  else
    for (long I = 0; I < Count; ++I)
      Pair();
  Seen = nullptr; // Keeps the frame.
}

int main(int argc, char **argv) {
  const long Count = PairsPerScale * (argc > 1 ? std::stoi(argv[1]) : 1);
  const bool Direct = argc < 3 || std::string(argv[2]) == "malloc";
  descend<15>(Direct ? direct : throughLibrary, Count);
  std::printf("%ld pairs\n", Count);
}
