//===- Align8.cpp - What -fheap-profile-align=8 links ---------------------===//

#include "format/Hints.h"

extern "C" [[gnu::visibility("default"), gnu::retain]] const char
    AllowsAlign8 __asm__(HEAPPROF_ALIGN_8) = 1;
