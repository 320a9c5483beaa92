// The reader library is the host's.
// UNSUPPORTED: emulated
// RUN: %scratch && heap-clang -O1 -fheap-profile -xc %S/lost-or-reachable.c -DSTATIC -o app && ./app
// RUN: clang++ -std=c++17 -I%build/include %s -L%build/lib -lheapprof_reader \
// RUN:   -Wl,-rpath,%build/lib -o read
// RUN: ./read *.heapraw | FileCheck %s
// RUN: ./read %S/../tool/Inputs/version-1/merged | FileCheck %s --check-prefix=OLD
// CHECK: lost 6792 6792, mapped 68719476736, parts add up 1, threads app, last moment 1
// OLD: lost -1 0, mapped -1, parts add up 0, threads none, last moment 0

#include <heapprof/reader.h>
#include <iostream>

int main(int, char **Arguments) {
  const heapprof::reader::Result P = heapprof::reader::load({Arguments[1]});
  const heapprof::reader::Process Run = P->processes().front();
  long Lost = 0;
  unsigned long Live = 0;
  for (const heapprof::reader::Context &C : P->contexts()) {
    Lost += C.lostBytes().value_or(0);
    Live += C.history().empty() ? 0 : C.history().back().Bytes;
  }
  unsigned long Parts = 0;
  for (const heapprof::reader::ResidentPart &Part : Run.residentParts())
    Parts += Part.AtDump;
  std::cout << "lost " << long(P->totals().lostBytes().value_or(-1)) << ' ' << Lost
            << ", mapped " << long(P->totals().mappedBytes().value_or(-1))
            << ", parts add up " << (Run.residentBytes() == Parts) << ", threads "
            << (Run.threads().empty() ? "none" : Run.threads().front().Name)
            << ", last moment " << (!Run.moments().empty() && Run.moments().back().Bytes == Live)
            << '\n';
}
