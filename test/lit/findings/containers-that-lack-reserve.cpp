// RUN: %scratch
// RUN: heap-clang++ -O2 -fheap-profile %s -o gnu
// RUN: %{check} %s ./gnu
// RUN: %{check} /dev/null ./gnu repaired
// RUN: heap-clang++ -O0 -fheap-profile -stdlib=libc++ %s -o llvm
// RUN: %{check} %s ./llvm
// RUN: %{check} /dev/null ./llvm repaired

#include <string>
#include <unordered_set>
#include <vector>

int main(int Count, char **) {
  std::vector<int> Numbers;
  std::string Text;
  std::unordered_set<int> Seen;
  if (Count > 1) {
    Numbers.reserve(100000);
    Text.reserve(300000);
    Seen.reserve(20000);
  }
  for (int I = 0; I < 100000; ++I) {
    Numbers.push_back(I); // FINDING: growth: A std::vector allocates 18 times
    Text += "abc";        // FINDING: growth: A std::string
  }
  for (int I = 0; I < 20000; ++I)
    Seen.insert(Numbers[I]); // FINDING: growth: A std::unordered_set
  return Text.size() + Seen.size() != 320000;
}
