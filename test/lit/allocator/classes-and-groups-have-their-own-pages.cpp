// RUN: %cxx %allocator %s -o %t
// RUN: %t
// RUN: env HEAPPROF_HINTS=stats %t
// RUN: env HEAPPROF_HINTS=off not %t 2>&1 | FileCheck %s --check-prefix=OFF
// RUN: %on-jemalloc %t
// OFF: failed: !share(

#include "Testing.h"
#include <span>

int main() {
  std::vector<Placement> Hints;
  for (Heat H : {Heat::Ordinary, Heat::Hot, Heat::Cold})
    for (Lifetime S : {Lifetime::Ordinary, Lifetime::Short, Lifetime::Long})
      Hints.emplace_back(H, S);
  for (unsigned Group = 1; Group != Placement::NumGroups; ++Group)
    Hints.emplace_back(Heat::Hot, Lifetime::Long, Group);

  constexpr size_t Count = 5000;
  std::vector<Blocks> Placed(Hints.size());
  for (size_t Round = 0; Round != Count; ++Round)
    for (size_t I = 0; I != Hints.size(); ++I)
      Placed[I].push_back(allocate(Hints[I]));

  for (size_t I = 0; I != Hints.size(); ++I) {
    for (size_t J = 0; J != I; ++J)
      EXPECT(!share(Placed[I], Placed[J], Page));
  }
  for (const Blocks &Together : std::span(Placed).subspan(1))
    EXPECT(rangesOf(Together).size() * Page < Count * 48 * 11 / 10);
}
