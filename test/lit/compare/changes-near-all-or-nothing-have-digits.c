// RUN: %scratch && heap-clang -O1 -fheap-profile %s -o app
// RUN: for size in 1 100000 100002 199950; do HEAPPROF_OPTIONS=output=$size.heapraw ./app $size; done
// RUN: profdata-heap diff 100000.heapraw 1.heapraw | grep -F '(-99.99%)'
// RUN: profdata-heap diff 100000.heapraw 199950.heapraw | grep -F '(+99.95%)'
// RUN: profdata-heap diff 100000.heapraw 100002.heapraw | grep -F '(+0.002%)'

#include "../Inputs/support.h"

int main(int Count, char **Arguments) { free(keep(malloc(atoi(Arguments[1])))); }
