// The reader library is the host's.
// UNSUPPORTED: emulated
// REQUIRES: llvm-22
// RUN: %scratch && %{profile-depot}
// RUN: g++ -std=c++17 -Wall -Wextra -Werror -I %build/include %s -o read -L %build/lib -lheapprof_reader -Wl,-rpath,%build/lib
// RUN: ./read depot.heapdata | FileCheck %s
// RUN: ./read %S/../../tool/Inputs/version-1/merged | count 0

#include <heapprof/reader.h>
#include <iostream>

using namespace heapprof::reader;

static void describe(const Context &C) {
  const std::optional<Usage> U = C.usage();
  if (!U)
    return;
  std::cout << C.site()->function() << ' ' << U->isComplete() << ' '
            << U->objects() << ' ' << U->bytes() << ' ' << *U->bytesRead()
            << ' ' << *U->bytesWritten() << ' ' << *U->bytesTouched() << ' '
            << *U->bytesOnlyWritten() << " '" << U->typeName() << "' "
            << U->typeSize().value_or(0);
  for (const Field &F : U->fields())
    std::cout << "; " << F.typeName() << ' ' << F.name() << ' ' << F.offset()
              << '+' << F.size() << ' ' << *F.reads() << '/' << *F.writes();
  for (const OffsetRange &R : U->offsets())
    std::cout << "; " << R.Offset << '+' << R.Size << ' ' << R.Reads << '/'
              << R.Writes;
  std::cout << '\n';
}

int main(int, char **Argv) {
  const Result P = load({Argv[1]});
  // CHECK: parcels 1 10 800 560000 120 120 40 '{{.*}}Parcel' 80; char Tag 0+1 0/0; long Weight 8+8 70000/10;
  // CHECK: scratch 1 1 2000 1 16 17 16 '' 0; 0+16 0/1; 16+1008 0/0{{$}}
  for (const Context &C : P->contexts())
    describe(C);
  // CHECK: carve 1 1 24 240 0 8 0 '' 0; 0+8 30/0; 8+16 0/0{{$}}
  for (const Context &C : P->poolContexts())
    describe(C);
}
