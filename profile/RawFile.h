//===- RawFile.h - A checked view of a .heapraw file ------------*- C++ -*-===//

#ifndef HEAPPROF_PROFILE_RAWFILE_H
#define HEAPPROF_PROFILE_RAWFILE_H

#include "format/RawProfile.h"
#include "profile/Figures.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include <cstring>

namespace heapprof {

/// The elements of a section. They may be unaligned, and longer or shorter than
/// \p T. Fields that they lack read as 0.
template <typename T> class RawSection {
public:
  RawSection() = default;
  RawSection(llvm::StringRef Bytes, size_t Stride)
      : Bytes(Bytes), Stride(Stride) {}

  size_t size() const { return Bytes.size() / Stride; }
  T operator[](size_t Index) const {
    T Element{}; // NOLINT(*-enum-default-initialization): it is overwritten.
    const char *Source = Bytes.data() + (Index * Stride);
    if (isWhole())
      std::memcpy(&Element, Source, sizeof Element);
    else
      std::memcpy(&Element, Source, Stride);
    return Element;
  }
  bool isWhole() const { return Stride >= sizeof(T); }

private:
  llvm::StringRef Bytes;
  size_t Stride = sizeof(T);
};

/// Points into the bytes that it was parsed from.
struct RawFile {
  raw::Run Run;
  llvm::StringRef Strings;
  RawSection<raw::Module> Modules;
  RawSection<raw::Node> Nodes;
  RawSection<raw::Context> Contexts;
  RawSection<raw::Bucket> Buckets;
  RawSection<raw::Level> Timeline;

  /// In a file that this returns, every string and index is in range and every
  /// histogram is valid.
  static llvm::Expected<RawFile> parse(llvm::StringRef Data);

  UInt128 runId() const { return makeUInt128(Run.Id[1], Run.Id[0]); }
  llvm::StringRef string(raw::String S) const {
    return Strings.substr(S.Offset, S.Size);
  }
  /// The \p Size buckets from \p Next on, which this moves past them.
  std::optional<Histogram> readHistogram(size_t &Next, uint32_t Size) const;
};

} // namespace heapprof

#endif // HEAPPROF_PROFILE_RAWFILE_H
