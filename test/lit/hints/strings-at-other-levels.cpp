// std::string's code is in libstdc++ at -O0, and partly inlined at -O2.
// RUN: %scratch
// RUN: for levels in '-O0 -O2' '-O2 -O0' '-O2 -O2'; do set -- $levels; rm -f *.heapraw; \
// RUN:   heap-clang++ $1 -fheap-profile %s -o train && %train && \
// RUN:   heap-clang++ $2 -fheap-profile-use=app.heapdata %s -o app && \
// RUN:   %spy ./app | FileCheck --match-full-lines %s || exit 1; done

#include "Inputs/classes.h"
#include <string>

int main() {
  const std::string Filled(OPAQUE(100), 'x');
  HOT(Filled.data()); // CHECK: 101: hot long-lived;
  std::string Grown;
  Grown.append(OPAQUE(102), 'y');
  COLD(Grown.data()); // CHECK-NEXT: 103: cold long-lived;
  const std::string Seed(OPAQUE(103), 'z');
  const std::string Copy = Seed;
  // CHECK-NEXT: 104: hot long-lived; cold long-lived;
  HOT(Copy.data());
  return linger();
}
