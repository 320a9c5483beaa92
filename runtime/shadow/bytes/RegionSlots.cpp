//===- RegionSlots.cpp - Which regions have cells, and where --------------===//

#include "runtime/shadow/bytes/RegionSlots.h"

namespace heapprof::rt {

/// The first and the last slot stay empty, for displacements.
bool RegionSlots::fits(ptrdiff_t First, ptrdiff_t Last,
                       ptrdiff_t FirstSlot) const {
  const ptrdiff_t LastSlot = FirstSlot + (Last - First);
  if (FirstSlot < 1 || LastSlot >= Size - 1)
    return false;
  for (ptrdiff_t Slot = 0; Slot < Size; ++Slot) {
    const std::optional<ptrdiff_t> Region = RegionIn[Slot];
    if (!Region || *Region - First == Slot - FirstSlot)
      continue;
    if ((Slot >= FirstSlot && Slot <= LastSlot) ||
        (*Region >= First && *Region <= Last))
      return false;
  }
  return true;
}

/// In the longest free run, with three quarters of what it has to spare ahead.
ptrdiff_t RegionSlots::findRoom(ptrdiff_t Count, Growth Likely) const {
  ptrdiff_t Best = 0;
  ptrdiff_t Longest = 0;
  for (ptrdiff_t Slot = 1, Length = 0; Slot < Size - 1; ++Slot) {
    Length = RegionIn[Slot] ? 0 : Length + 1;
    if (Length > Longest) {
      Longest = Length;
      Best = Slot + 1 - Length;
    }
  }
  const ptrdiff_t Spare = Longest - Count;
  return Best + (Likely == Growth::Upwards ? Spare / 4 : Spare - (Spare / 4));
}

std::optional<ptrdiff_t> RegionSlots::assign(ptrdiff_t First, ptrdiff_t Last,
                                             Growth Likely) {
  ptrdiff_t FirstSlot = findRoom(Last - First + 1, Likely);
  // Keeping in step with a cluster nearby lets the gap to it be filled later.
  for (ptrdiff_t Slot = 0; Slot < Size; ++Slot)
    if (const std::optional<ptrdiff_t> Region = RegionIn[Slot];
        Region && fits(First, Last, Slot + (First - *Region)))
      FirstSlot = Slot + (First - *Region);
  if (!fits(First, Last, FirstSlot))
    return std::nullopt;
  for (ptrdiff_t Region = First; Region <= Last; ++Region)
    RegionIn[FirstSlot + (Region - First)] = Region;
  return FirstSlot;
}

} // namespace heapprof::rt
