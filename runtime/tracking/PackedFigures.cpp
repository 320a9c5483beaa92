//===- PackedFigures.cpp - Figures that are not in use --------------------===//

#include "runtime/tracking/PackedFigures.h"

#include "format/Packing.h"

#include <array>
#include <cstddef>

namespace heapprof::rt {

/// All that comes before the error, which is null.
using Words = std::array<uint64_t, offsetof(Figures, Error) / sizeof(uint64_t)>;

std::optional<PackedFigures> PackedFigures::of(const Figures &From) {
  if (From.Error || From.Sizes.isWide() || From.Lifetimes.isWide())
    return std::nullopt;
  Words Plain;
  __builtin_memcpy(Plain.data(), &From, sizeof Plain);
  char Buffer[raw::packing::maxPackedSize(Words().size())];
  const size_t Size =
      raw::packing::pack(Plain, Words().data(), Buffer) - Buffer;
  if (Size > sizeof Bytes)
    return std::nullopt;
  PackedFigures Packed = {};
  std::copy_n(Buffer, Size, Packed.Bytes);
  return Packed;
}

Figures PackedFigures::unpack() const {
  std::span<const uint8_t> In = Bytes;
  Words Plain = {};
  raw::packing::unpack(In, Plain);
  Figures Result = {};
  __builtin_memcpy(&Result, Plain.data(), sizeof Plain);
  return Result;
}

} // namespace heapprof::rt
