// RUN: %scratch && %{strip-libc}
// RUN: heap-clang++ -O1 -fheap-profile -c %s -o app.o
// RUN: heap-clang++ -fheap-profile app.o -o app && %{check-unscanned} %s ./app
// RUN: heap-clang++ -fheap-profile app.o %{stripped-libc} -o app && %{check-unscanned} %s ./app
// RUN: heap-clang++ -fheap-profile app.o -static -o app && %{check-unscanned} %s ./app
// RUN: heap-clang++ -O1 -fheap-profile -stdlib=libc++ %s %{stripped-libc} -o app
// RUN: %{check-unscanned} %s ./app

#include "../Inputs/support.h"
#include <cxxabi.h>
#include <fstream>
#include <iostream>
#include <locale>
#include <stdexcept>
#include <string>
#include <thread>
#include <unistd.h>

struct Local {
  ~Local() { keep(this); }
};
static thread_local Local PerThread;

int main() {
  std::ios::sync_with_stdio(false);
  std::locale::global(std::locale("C.UTF-8"));
  std::cout.imbue(std::locale());
  std::cout << 1.5 << ' ' << 1000 << std::endl;
  std::cout.iword(100) = 1;
  std::thread([] { keep(&PerThread); }).join();
  keep(&PerThread);
  try {
    throw std::runtime_error("caught");
  } catch (const std::exception &) {
  }

  // These objects are never destroyed.
  alignas(16) static char Places[4][1024];
  keep(new (Places[0]) std::string(100, 'x')); // FINDING: leak
  keep(new (Places[1]) std::runtime_error("kept")); // FINDING: leak
  keep(new (Places[2]) std::ifstream("/dev/null")); // FINDING: leak
  keep(abi::__cxa_demangle("_Z1fv", nullptr, nullptr, nullptr)); // FINDING: leak
  std::thread(pause).detach(); // FINDING: leak
}
