#include <vector>

inline void fill(std::vector<int> &Values, int Count) {
  for (int I = 0; I < Count; ++I)
    Values.push_back(I);
}

__attribute__((noinline)) int work(int Count) {
  std::vector<int> Values;
  fill(Values, Count);
  return Values.size();
}

int main(int Argc, char **) { return work(4096 * Argc) == 0; }
