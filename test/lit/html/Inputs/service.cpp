// Everything happens under a trunk of 20 calls. -DNEW makes its next version.

#include <cstdlib>
#include <map>
#include <vector>

#define APART __attribute__((noinline))

void *volatile Kept;

APART void *used(void *Block) {
  *static_cast<volatile char *>(Block) = 1;
  return Block;
}

// One line holds most, 3 x 400,000 bytes, but no one of its contexts does.
APART void scratch(int Count) {
  for (int I = 0; I < Count; ++I)
#line 100 "state.cc"
    free(used(malloc(20)));
#line 22 "service.cpp"
}
APART void decode() { scratch(20000); }
APART void encode() { scratch(20000); }
#ifdef NEW
APART void verify() { scratch(50000); }
APART void added() { free(Kept = malloc(4096)); }
#else
APART void verify() { scratch(20000); }
APART void removed() { free(Kept = malloc(512 << 10)); }
#endif

namespace storage::engine {
struct WriteAheadLog {
  APART static void append() { free(Kept = malloc(100 << 10)); }
};
} // namespace storage::engine

// A branch that is too deep to be in sight, and too thin to be drawn.
template <int Depth> APART void dig() {
  if constexpr (Depth != 0)
    dig<Depth - 1>();
  else
    free(Kept = malloc(1));
}
template <int Depth> APART void branch() {
  if constexpr (Depth != 0)
    return branch<Depth - 1>();
  free(Kept = malloc(300 << 10));
  dig<1>();
}

struct Session {
  volatile long Hits, Stamp, Spare;
};

APART void sessions() {
  std::map<int, Session> All;
  for (int I = 0; I < 100; ++I) {
    Session &S = All.try_emplace(I).first->second;
    S.Stamp = S.Hits;
  }
  std::vector<long> Ids;
  Ids.reserve(10);
  Kept = Ids.data();
}

APART void leak() {
  Kept = malloc(70000);
  Kept = malloc(60000);
  Kept = malloc(50000);
  Kept = malloc(40000);
  Kept = malloc(30000);
  Kept = malloc(20000);
}

APART void serve() {
  decode();
  encode();
  verify();
#ifdef NEW
  added();
#else
  removed();
#endif
  storage::engine::WriteAheadLog::append();
  branch<20>();
  sessions();
  leak();
}

template <int Depth> APART void layer() {
  if constexpr (Depth != 0)
    layer<Depth - 1>();
  else
    serve();
}

int main() { layer<19>(); }
