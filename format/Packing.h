//===- Packing.h - The packed sections of a .heapraw file -------*- C++ -*-===//
//
// Most numbers in the tables of a raw file are small, or like those before
// them. A section of kind Packed has elements of one byte. Those are the
// SectionHeader of the section that it stands for, and then that one's
// elements, packed.
//
// An element is taken as 64-bit words, in groups of four. A group is a byte
// with a Code for each word, from the lowest bits up, and then the numbers that
// those codes need, in ULEB128. The element before the first is all zeros.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_FORMAT_PACKING_H
#define HEAPPROF_FORMAT_PACKING_H

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

namespace heapprof::raw::packing {

enum Code : uint8_t {
  /// It equals the same word of the last element.
  Unchanged,
  /// It equals the word before it in this element, or 0 if it is the first.
  Repeated,
  /// It is the number.
  Literal,
  /// The number is its difference from the same word of the last element. The
  /// differences 0, -1, 1, -2 and so on are numbered 0, 1, 2, 3.
  Difference,
};

constexpr unsigned CodeBits = 2;
constexpr size_t WordsPerGroup = 8 / CodeBits;

/// The fewest bytes that an element of \p NumWords packs into.
constexpr size_t numGroups(size_t NumWords) {
  return (NumWords + WordsPerGroup - 1) / WordsPerGroup;
}
/// The most.
constexpr size_t maxPackedSize(size_t NumWords) {
  return numGroups(NumWords) + (10 * NumWords);
}

inline char *putNumber(uint64_t Number, char *Out) {
  for (; Number >= 0x80; Number >>= 7)
    *Out++ = static_cast<char>(Number | 0x80);
  *Out++ = static_cast<char>(Number);
  return Out;
}

/// Unset if the number is cut short or has more than 64 bits.
inline std::optional<uint64_t> takeNumber(std::span<const uint8_t> &In) {
  uint64_t Number = 0;
  for (unsigned Shift = 0; !In.empty(); Shift += 7) {
    const uint64_t Byte = In.front();
    In = In.subspan(1);
    if (Shift == 63 && Byte > 1)
      break;
    Number |= (Byte & 0x7f) << Shift;
    if (Byte < 0x80)
      return Number;
  }
  return std::nullopt;
}

/// Packs \p Element, which follows \p Last. \p Out needs room for
/// maxPackedSize. Returns the end of what it wrote.
inline char *pack(std::span<const uint64_t> Element, const uint64_t *Last,
                  char *Out) {
  for (size_t First = 0; First < Element.size(); First += WordsPerGroup) {
    char *const CodesAt = Out++;
    unsigned Codes = 0;
    const size_t End = std::min(First + WordsPerGroup, Element.size());
    for (size_t Index = First; Index != End; ++Index) {
      const uint64_t Word = Element[Index];
      const uint64_t Step = Word - Last[Index];
      const uint64_t StepNumber = (Step << 1) ^ (0 - (Step >> 63));
      Code Chosen = Unchanged;
      if (Step != 0 && Word == (Index == 0 ? 0 : Element[Index - 1])) {
        Chosen = Repeated;
      } else if (Step != 0) {
        Chosen = Word <= StepNumber ? Literal : Difference;
        Out = putNumber(std::min(Word, StepNumber), Out);
      }
      Codes |= Chosen << ((Index - First) * CodeBits);
    }
    *CodesAt = static_cast<char>(Codes);
  }
  return Out;
}

/// Turns \p Element into the one after it, which it takes from the front of
/// \p In. Returns whether that was well formed.
inline bool unpack(std::span<const uint8_t> &In, std::span<uint64_t> Element) {
  unsigned Codes = 0;
  for (size_t Index = 0; Index != Element.size(); ++Index, Codes >>= CodeBits) {
    if (Index % WordsPerGroup == 0) {
      if (In.empty())
        return false;
      Codes = In.front();
      In = In.subspan(1);
    }
    uint64_t &Word = Element[Index];
    const unsigned Found = Codes % (1U << CodeBits);
    if (Found == Repeated) {
      Word = Index == 0 ? 0 : Element[Index - 1];
    } else if (Found != Unchanged) {
      const std::optional<uint64_t> Number = takeNumber(In);
      if (!Number)
        return false;
      Word = Found == Literal ? *Number
                              : Word + ((*Number >> 1) ^ (0 - (*Number & 1)));
    }
  }
  return true;
}

} // namespace heapprof::raw::packing

#endif // HEAPPROF_FORMAT_PACKING_H
