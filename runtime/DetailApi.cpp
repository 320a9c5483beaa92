//===- DetailApi.cpp - The C functions of format/Detail.h -----------------===//
//
// Linking this file is what turns detail mode on. Each function has a hidden
// name for the executable's code, and an exported one for the thunks of shared
// libraries.
//
//===----------------------------------------------------------------------===//

#include "runtime/tracking/Detail.h"

namespace heapprof::rt {

#define DETAIL_FUNCTION(Name, Symbol, Exported, ...)                           \
  extern "C" void Name(__VA_ARGS__) asm(Symbol);                               \
  extern "C"                                                                   \
      [[gnu::alias(Symbol), gnu::visibility("default")]] void Name##Exported(  \
          __VA_ARGS__) asm("__heapprof_runtime_" #Exported);                   \
  void Name(__VA_ARGS__)

// NOLINTBEGIN(*-identifier-naming)
DETAIL_FUNCTION(countRead, HEAPPROF_READ_FUNCTION, read_v1, uintptr_t Begin,
                size_t Bytes, size_t LaneBytes) {
  Planes::count(detail::Plane::Read, Begin, Bytes, LaneBytes);
}

DETAIL_FUNCTION(countWrite, HEAPPROF_WRITE_FUNCTION, write_v1, uintptr_t Begin,
                size_t Bytes, size_t LaneBytes) {
  Planes::count(detail::Plane::Write, Begin, Bytes, LaneBytes);
}

DETAIL_FUNCTION(announceType, HEAPPROF_TYPE_FUNCTION, type_v1,
                uintptr_t Address, const detail::Type *Shape) {
  if (const ThreadScope Own; Own)
    Detail::announceType(*Own, Address, *Shape);
}
// NOLINTEND(*-identifier-naming)

} // namespace heapprof::rt
