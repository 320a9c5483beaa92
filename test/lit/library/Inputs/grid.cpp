#include <stdlib.h>

namespace grid {

template <typename T> __attribute__((always_inline)) T *makeRow(int Size) {
  return static_cast<T *>(malloc(Size * sizeof(T)));
}
} // namespace grid

int main() {
  for (int Y = 0; Y < 10; ++Y) {
    volatile int *Row = grid::makeRow<int>(100);
    for (int X = 0; X < 100; ++X)
      Row[X] = X;
    free(const_cast<int *>(Row));
  }
}
