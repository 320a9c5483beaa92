#include <cstdlib>
#include <thread>

void *volatile Sink;

[[gnu::always_inline]] inline void inner(size_t Size) { Sink = malloc(Size); }

extern "C" [[gnu::noinline]] void keep() {
  for (int I = 0; I != 500; ++I)
    inner(1024);
}

extern "C" [[gnu::noinline]] void churn() {
  for (int I = 0; I != 300; ++I) {
    Sink = new char[16384];
    delete[] static_cast<char *>(Sink);
  }
}

extern "C" [[gnu::noinline]] void descend(int Depth) {
  if (Depth == 0)
    Sink = calloc(1, 4096);
  else
    descend(Depth - 1);
  Sink = nullptr;
}

int main() {
  keep();
  churn();
  descend(200);
  std::thread(keep).join();
}
