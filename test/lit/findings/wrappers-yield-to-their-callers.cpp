// RUN: %scratch
// RUN: heap-clang++ -O2 -fheap-profile %s -o app && %{check} %s ./app
// RUN: heap-clang++ -O0 -fheap-profile %s -o app && %{check} %s ./app

#include "../Inputs/support.h"
#include <string.h>
#include <string>

struct Record {
  std::string Name;
};

static NOINLINE void use(const std::string &Text) {
  touch(const_cast<char *>(Text.data()), 1);
}

static NOINLINE char *xstrdup(const char *Text) {
  return strcpy(static_cast<char *>(keep(malloc(strlen(Text) + 1))), Text);
}

static NOINLINE std::string label(const char *Text) {
  return std::string(Text);
}

static NOINLINE void *newBuffer(size_t Size) {
  return touch(malloc(Size), 1);
}

// Its callers have no say in the size.
static NOINLINE void *newNode() {
  return touch(malloc(24), 1); // FINDING: churn: 10,000 short-lived
}

int main() {
  const char *Long = OPAQUE("a name that is too long to be kept in a string");
  const Record Original = {Long};
  for (int I = 0; I < 5000; ++I) {
    const Record Copy = Original; // FINDING: never-overlapping: Avoid the copy of the Record
    use(Copy.Name);
    use(label(Long)); // FINDING: never-overlapping: by way of label (wrappers-
    free(xstrdup(Long)); // FINDING: never-overlapping: by way of xstrdup
    free(newBuffer(10)); // FINDING: never-overlapping: buffer of 10 B
    free(newBuffer(20)); // FINDING: never-overlapping: buffer of 20 B
    free(newNode());
    free(newNode());
  }
  xstrdup(Long); // FINDING: leak: 47 B
}
