// RUN: %scratch && g++ -O1 -g %s -o plain
// RUN: g++ -O1 -g %s -o jemalloc -ljemalloc && g++ -O1 -g %s -o tcmalloc -ltcmalloc_minimal
// RUN: clang++ -O1 -g -stdlib=libc++ %s -o libcxx -ljemalloc
// RUN: export HEAPPROF_OPTIONS=quiet
// RUN: for app in plain jemalloc tcmalloc libcxx; do \
// RUN:   %{record} -o $app.heapraw -- ./$app 2>&1 | count 0 && \
// RUN:   %check-profile %s $app.heapraw || exit 1; done
// RUN: env LD_PRELOAD=libmimalloc.so %{record} -o mimalloc.heapraw -- ./plain 2>&1 | count 0
// RUN: %check-profile %s mimalloc.heapraw

struct alignas(64) Line {
  char Bytes[64];
};

int main() {
  // EXPECT: allocations == 1, size.total == 40, leaked_bytes == 0, functions[0] == "main"
  int *volatile Numbers = new int[10];
  // EXPECT: allocations == 1, size.total == 64, leaked_bytes == 0
  Line *volatile Aligned = new Line;
  delete[] Numbers;
  delete Aligned;
}
