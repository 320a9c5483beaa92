//===- Bundled.h - Tracks calls to a bundled allocator ----------*- C++ -*-===//
//
// format/Bundled.h says how they get here.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_RUNTIME_INTERPOSE_BUNDLED_H
#define HEAPPROF_RUNTIME_INTERPOSE_BUNDLED_H

#include "format/Bundled.h"
#include "runtime/interpose/Malloc.h"

namespace heapprof::rt {

extern const bool HasBundledAllocator asm(HEAPPROF_HAS_BUNDLED);
/// The executable defines `malloc`, and all calls to it get here.
extern const bool HasBundledMalloc asm(HEAPPROF_HAS_BUNDLED_MALLOC);

/// Every argument and result is a word, so this one type serves all.
using BundledFunction = void *(uintptr_t, uintptr_t, uintptr_t, uintptr_t);

struct BundledCall {
  BundledFunction *Function;
  uintptr_t A = 0;
  uintptr_t B = 0;
  uintptr_t C = 0;
  uintptr_t D = 0;

  void *operator()() const { return Function(A, B, C, D); }
};

/// What to ask a bundled allocator for. A sized free is given the same.
size_t paddedForBundled(size_t Size);

void *trackBundled(bundled::Shape Kind, BundledCall Call,
                   const arch::Frame &Caller);

/// For where no call of a bundled allocator can be in progress. If one is, it
/// never returned, and this ends its ThreadScope.
void endAbandonedCall();

} // namespace heapprof::rt

/// Defines what `--wrap` sends the calls of \p Symbol to. In terms of `Call`,
/// \p Result is what that returns.
#define BUNDLED_WRAPPER(Symbol, Result)                                        \
  extern "C"                                                                   \
      [[gnu::weak,                                                             \
        gnu::visibility(                                                       \
            "default")]] BundledFunction real_##Symbol asm("__real_" #Symbol); \
  extern "C"                                                                   \
      [[gnu::weak]] BundledFunction wrap_##Symbol asm("__wrap_" #Symbol);      \
  INTERCEPTOR_CODE void *wrap_##Symbol(uintptr_t A, uintptr_t B, uintptr_t C,  \
                                       uintptr_t D) {                          \
    BundledCall Call = {real_##Symbol, A, B, C, D};                            \
    return Result;                                                             \
  }                                                                            \
  IN_LIST_OF_STAND_INS StandIn_##Symbol = {                                    \
      .Name = #Symbol,                                                         \
      .Ours = ADDRESS_GETTER(wrap_##Symbol),                                   \
      .Linked = nullptr,                                                       \
      .Wrapped = ADDRESS_GETTER(real_##Symbol)};

#endif // HEAPPROF_RUNTIME_INTERPOSE_BUNDLED_H
