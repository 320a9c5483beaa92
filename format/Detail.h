//===- Detail.h - The ABI of detail mode ------------------------*- C++ -*-===//
//
// Every byte of the heap has a Cell in each of two *planes*, one for reads and
// one for writes. An access adds 1 to Starts of the first byte of each lane,
// and 1 to Others of the rest. So one addition counts both the bytes and the
// accesses, and detail code leaves the counters of Shadow.h alone. To read the
// word at Address:
//
//     Entry = %gs:(Tables::offsetOf(Plane::Read))[Address >> RegionShift]
//     if Entry is not 0
//       Sums = *(Entry + 2 * Address) + {0,1, 1,0, 1,0, ..., 1,0}
//       if all 16 sums are Armed, store them; else call the update function
//
// As in Shadow.h, a count that overflows and one that was never used both come
// out unarmed. Only the runtime writes such a cell.
//
// An entry of 0 means that no object is near. An entry may be shared by
// addresses within MaxDisplacement of each other, but it must be loaded anew
// after any call that might allocate. So Address is signed, and each table has
// an entry before the first region and after the last. Any other value may be
// looked up too, as long as the result is not used.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_FORMAT_DETAIL_H
#define HEAPPROF_FORMAT_DETAIL_H

#include "format/AddressSpace.h"

#include <cstdint>

/// `push Address; push Update; call`, in the convention of Shadow.h. It makes
/// an addition that inline code could not.
#define HEAPPROF_UPDATE_FUNCTION "__heapprof_update_v2"

// These are C functions, and hidden like the others.

/// `void (const void *Address, size_t Bytes, size_t LaneBytes, uint64_t Times)`
/// counts any access. Bytes may be 0. A LaneBytes of 0 counts the bytes, but no
/// access. Once a call has had detail::AtomicMode added to its LaneBytes, none
/// loses anything to another thread.
#define HEAPPROF_READ_FUNCTION "__heapprof_read_v2"
#define HEAPPROF_WRITE_FUNCTION "__heapprof_write_v2"

/// `void (const void *Address, uint64_t Count)` counts accesses, but no bytes.
/// It is for the lanes of a vector that share their bytes.
#define HEAPPROF_LANES_FUNCTION "__heapprof_lanes_v2"

/// `void (const void *Object, const Type *)` says what the compiler knows a
/// call's result to be. It has no effect unless that is the start of the
/// thread's newest heap or pool object, and the sizes agree.
#define HEAPPROF_TYPE_FUNCTION "__heapprof_type_v2"

namespace heapprof::detail {

struct Cell {
  uint8_t Others;
  uint8_t Starts;
};

/// The bits below this one hold a count.
constexpr uint8_t Armed = 0x80;
/// The most that one addition adds to a count.
constexpr uint8_t MaxStep = Armed / 2;

constexpr uint64_t AtomicMode = uint64_t{1} << 63;

enum class Plane : uint8_t { Read, Write };

/// Is followed by the steps for NumCells consecutive cells.
struct Update {
  Plane Which;
  uint8_t NumCells;
};

constexpr unsigned RegionShift = 36;
constexpr int64_t MaxDisplacement = int64_t{1} << RegionShift;

/// How far from its table the lookup of any value can go.
constexpr int64_t MaxLookup = int64_t{8} << (63 - RegionShift);

/// The tables below a stripe, for one of the widths of AddressSpace.h.
template <unsigned AddressBits> struct Tables {
  static constexpr uint64_t NumRegions = uint64_t{1}
                                         << (AddressBits - RegionShift);
  /// A table has a 64-bit word for each region from -1 to NumRegions.
  static constexpr int64_t Size = 8 * (NumRegions + 2);

  /// Where a plane's word for region 0 is, from the stripe's first counter.
  static constexpr int64_t offsetOf(Plane Which) {
    return 8 - (Size * (static_cast<int>(Which) + 1));
  }
};

/// Is followed by LayoutSize bytes of JSON, which the runtime only copies:
///
///     {"name": "Node", "fields": [{"name": "next", "type": "Node *", "offset":
///     0, "size": 8}]}
///
/// Fields ascend by offset, and those of nested structures and bases are listed
/// in their place, with names like "pos.x". Members of a union overlap. A
/// bit-field has "bits", and its offset and size cover the bytes that it
/// touches. A scalar has no fields. A field with `"internal": true` is not the
/// user's to change, as in a library's type. One that the type does not declare
/// itself has a "path" of declarations, such as ["Node::pos", "Point::x"].
/// Without a layout, only the size of an element is known.
struct Type {
  enum class Shape : uint32_t { // NOLINT(performance-enum-size)
    /// The object is Prefix bytes and one element.
    Single,
    /// It is Prefix bytes and any number of elements.
    Array,
    /// It is Prefix bytes, one element, and any bytes after that.
    Header,
  };

  /// Of one element. Not 0.
  uint32_t Size;
  /// Such as the cookie of `new[]`.
  uint32_t Prefix;
  Shape Form;
  uint32_t LayoutSize;
};

/// How many offsets are counted, from the start of an element or else of the
/// object. The totals cover every byte.
constexpr uint32_t MaxTypedOffsets = uint32_t{1} << 16;
constexpr uint32_t MaxUntypedOffsets = 1024;

} // namespace heapprof::detail

#endif // HEAPPROF_FORMAT_DETAIL_H
