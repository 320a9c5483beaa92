// RUN: export CHECKS=LIBSTDCXX; %check-types heap-clang++ -O0
// RUN: export CHECKS=LIBSTDCXX; %check-types heap-clang++ -O2
//
// Types change no count, and add no frame.
// DEFINE: %{counts} = profdata-heap show --format=json *.heapraw | %python -c \
// DEFINE:   'import json, sys; print(sorted((c["allocations"], c["accesses"]["total"], \
// DEFINE:   [f["function"] for f in c["stack"]]) for c in json.load(sys.stdin)["contexts"]))'
// RUN: %{counts} > detail.txt && rm *.heapraw
// RUN: heap-clang++ -O2 -g -fheap-profile %s -o program && ./program
// RUN: %{counts} | diff - detail.txt
//
// RUN: export CHECKS=LIBCXX; %check-types heap-clang++ -O0 -stdlib=libc++
// RUN: export CHECKS=LIBCXX; %check-types heap-clang++ -O3 -stdlib=libc++ -flto=thin

#include <deque>
#include <forward_list>
#include <list>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#define KEEP(X) asm volatile("" : : "r"(&X) : "memory")

struct Item { long id; int count; };
struct Named { long id; std::vector<int> values; };

int main() {
  // TYPE: Item; single 16; id@0:8 count@8:4
  auto A = std::make_unique<Item>();
  // TYPE: Item; array 16
  auto B = std::make_unique<Item[]>(3);
#ifdef _LIBCPP_VERSION
  // LIBCXX: *; single 40; !__shared_owners_@8:8 id@24:8 count@32:4
  auto C = std::make_shared<Item>();
  // LIBCXX: *; single 40; first@16:4 second.id@24:8 second.count@32:4
  std::unordered_map<int, Item> G = {{1, {}}};
#else
  // LIBSTDCXX: *; single 32; !_M_use_count@8:4 id@16:8 count@24:4
  auto C = std::make_shared<Item>();
  // LIBSTDCXX: *; single 32; first@8:4 second.id@16:8 second.count@24:4
  std::unordered_map<int, Item> G = {{1, {}}};
#endif
  std::map<int, Item> D;
  // TYPE: *; single 56; first@32:4 second.id@40:8 second.count@48:4
  D[1];
  // TYPE: *; single 40; value@32:8
  std::set<long> E = {1};
  // TYPE: *; single 32; id@16:8 count@24:4
  std::list<Item> F(2);
  // TYPE: Named; array 32; id@0:8 values@8:24
  std::vector<Named> H(3);
  std::vector<std::pair<const int, Item>> I;
  for (int Key = 0; Key < 9; ++Key)
    // TYPE: std::pair<const int, Item>; array 24; first@0:4 second.id@8:8 second.count@16:4
    I.emplace_back(Key, Item());
  // TYPE: Item; array 16
  std::deque<Item> J(3);
  // TYPE: std::string
  std::vector<std::string> K(2);
  // TYPE: unknown
  std::string L(100, 'x');
  // TYPE: *; single 24; id@8:8 count@16:4
  std::forward_list<Item> M(2);
  KEEP(A); KEEP(B); KEEP(C); KEEP(D); KEEP(E); KEEP(F); KEEP(G); KEEP(H);
  KEEP(I); KEEP(J); KEEP(K); KEEP(L); KEEP(M);
}
