//===- RegionSlots.h - Which regions have cells, and where ------*- C++ -*-===//
//
// A plane has room for the cells of only a few regions. Instrumented code
// reaches from one region into the next, so neighbours must get neighbouring
// slots. A run of them is a *cluster*, and is placed with room to grow.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_RUNTIME_SHADOW_BYTES_REGIONSLOTS_H
#define HEAPPROF_RUNTIME_SHADOW_BYTES_REGIONSLOTS_H

#include "format/Detail.h"
#include "runtime/support/Flavor.h"

#include <cstddef>
#include <cstdint>
#include <optional>

namespace heapprof::rt {

class RegionSlots {
public:
  /// The preloaded runtime must leave room for all the stripes of plain mode.
  static constexpr ptrdiff_t Size = IsPreloaded ? 16 : 32;

  enum class Growth : bool { Upwards, Downwards };

  /// Gives each region from \p First to \p Last a slot, and returns that of the
  /// first. Changes nothing if there is no room.
  std::optional<ptrdiff_t> assign(ptrdiff_t First, ptrdiff_t Last,
                                  Growth Likely);

private:
  bool fits(ptrdiff_t First, ptrdiff_t Last, ptrdiff_t FirstSlot) const;
  ptrdiff_t findRoom(ptrdiff_t Count, Growth Likely) const;

  std::optional<ptrdiff_t> RegionIn[Size];
};

} // namespace heapprof::rt

#endif // HEAPPROF_RUNTIME_SHADOW_BYTES_REGIONSLOTS_H
