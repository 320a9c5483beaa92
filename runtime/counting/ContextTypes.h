//===- ContextTypes.h - The type of each context's objects ------*- C++ -*-===//

#ifndef HEAPPROF_RUNTIME_COUNTING_CONTEXTTYPES_H
#define HEAPPROF_RUNTIME_COUNTING_CONTEXTTYPES_H

#include "format/Detail.h"
#include "runtime/tracking/Thread.h"

#include <atomic>
#include <string_view>

namespace heapprof::rt {

/// In detail mode, compiled code announces the type of an object just after it
/// has allocated it. The first type of a context stays its type, and objects of
/// any other count as untyped.
class ContextTypes {
public:
  static void start();

  /// See HEAPPROF_TYPE_FUNCTION.
  static void announce(Thread &Own, uintptr_t Address,
                       const detail::Type &Shape);

  /// Null if none was announced.
  static const detail::Type *of(ContextId Id) {
    return Types[Id].load(std::memory_order_acquire);
  }

  /// Whether an object of \p Size bytes can have the type.
  static bool fits(const detail::Type &Shape, uint64_t Size);

  /// A type with its layout, or nothing for null.
  static std::string_view bytesOf(const detail::Type *Shape) {
    return {reinterpret_cast<const char *>(Shape),
            Shape ? sizeof *Shape + Shape->LayoutSize : 0};
  }

private:
  /// Whether \p Shape is, or now becomes, the type of the context.
  static bool adopt(ContextId Id, const detail::Type &Shape, Arena &Memory);

  /// By context. These are copies, as a library may be unloaded.
  static inline std::atomic<const detail::Type *> *Types;
};

} // namespace heapprof::rt

#endif // HEAPPROF_RUNTIME_COUNTING_CONTEXTTYPES_H
