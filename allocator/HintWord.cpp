//===- HintWord.cpp - The word that hinted code sets ----------------------===//

#include "allocator/HintWord.h"

namespace heapprof::alloc {

constinit thread_local uint32_t HintWord = 0;

} // namespace heapprof::alloc
