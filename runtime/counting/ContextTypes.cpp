//===- ContextTypes.cpp - The type of each context's objects --------------===//

#include "runtime/counting/ContextTypes.h"
#include "runtime/counting/ByteCounting.h"
#include "runtime/tracking/Census.h"
#include "runtime/tracking/World.h"

namespace heapprof::rt {

void ContextTypes::start() {
  Types = static_cast<decltype(Types)>(
      mapOrDie((ContextLimit::Max + 1) * sizeof *Types));
}

bool ContextTypes::fits(const detail::Type &Shape, uint64_t Size) {
  using enum detail::Type::Shape;
  if (Size < Shape.Prefix)
    return false;
  Size -= Shape.Prefix;
  if (Shape.Form == Array)
    return Size % Shape.Size == 0;
  return Shape.Form == Header ? Size >= Shape.Size : Size == Shape.Size;
}

bool ContextTypes::adopt(ContextId Id, const detail::Type &Shape,
                         Arena &Memory) {
  const std::string_view Bytes = bytesOf(&Shape);
  const detail::Type *Known = of(Id);
  if (!Known) {
    char *Copy = Memory.allocate<char>(Bytes.size());
    std::ranges::copy(Bytes, Copy);
    if (Types[Id].compare_exchange_strong(
            Known, reinterpret_cast<const detail::Type *>(Copy)))
      return true;
  }
  return bytesOf(Known) == Bytes;
}

void ContextTypes::announce(Thread &Own, uintptr_t Address,
                            const detail::Type &Shape) {
  const World::Update Guard(Own);
  auto &Untyped = orNew(Own.Details, Own.Memory).Untyped;
  Account *Here = Untyped.Home;
  if (!Here || Untyped.Address != Address || !fits(Shape, Untyped.Size))
    return;
  Untyped = {};
  const AccountUpdate AccountGuard(*Here);
  CountDetails &Details = orNew(Here->Details, Own.Memory);
  if (Details.Announced != &Shape && !adopt(Here->Context, Shape, Own.Memory))
    return;
  Details.Announced = &Shape;
  ++Details.TypedObjects;
}

} // namespace heapprof::rt
