//===- Text.h - Builds strings without allocating ---------------*- C++ -*-===//

#ifndef HEAPPROF_RUNTIME_SUPPORT_TEXT_H
#define HEAPPROF_RUNTIME_SUPPORT_TEXT_H

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace heapprof::rt {

/// Is written in whole GiB or TiB.
struct LargeSize {
  uint64_t Bytes;
};

/// A null-terminated string of fewer than Capacity bytes.
template <size_t Capacity> class Text {
public:
  constexpr Text() : Data() {}
  /// Leaves the rest of the buffer alone, and so makes no call of memset, which
  /// may not have been relocated yet.
  template <typename... Ts> explicit Text(const Ts &...Parts) {
    assign(Parts...);
  }

  template <typename... Ts> Text &assign(const Ts &...Parts) {
    Size = 0;
    Data[0] = '\0';
    Cut = false;
    return append(Parts...);
  }

  /// Each part is a string, a character, an unsigned number or a LargeSize.
  template <typename... Ts> Text &append(const Ts &...Parts) {
    (add(Parts), ...);
    return *this;
  }

  const char *cString() const { return Data; }
  operator std::string_view() const { return {Data, Size}; }
  /// Whether something did not fit.
  bool wasCut() const { return Cut; }

private:
  void add(char Character) {
    if (Size + 1 == Capacity) {
      Cut = true;
      return;
    }
    Data[Size++] = Character;
    Data[Size] = '\0';
  }

  // Calling strlen or memcpy would count as an access to the program's string.
  void add(const char *String) {
    while (*String != '\0')
      add(*String++);
  }

  void add(std::string_view String) {
    for (const char Character : String)
      add(Character);
  }

  void add(uint64_t Number) {
    uint64_t Power = 1;
    while (Number / Power >= 10)
      Power *= 10;
    for (; Power != 0; Power /= 10)
      add(static_cast<char>('0' + (Number / Power % 10)));
  }

  void add(LargeSize Size) {
    const bool IsHuge = Size.Bytes >> 40 != 0;
    append(Size.Bytes >> (IsHuge ? 40 : 30), IsHuge ? " TiB" : " GiB");
  }

  char Data[Capacity];
  size_t Size = 0;
  bool Cut = false;
};

constexpr size_t MaxPathSize = 4096;
using PathText = Text<MaxPathSize>;

} // namespace heapprof::rt

#endif // HEAPPROF_RUNTIME_SUPPORT_TEXT_H
