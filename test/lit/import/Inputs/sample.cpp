#include <cstdio>
#include <gperftools/malloc_extension.h>
#include <string>

[[gnu::destructor]] static void printHeapSample() {
  std::string Sample;
  MallocExtension::instance()->GetHeapSample(&Sample);
  fputs(Sample.c_str(), stdout);
}
