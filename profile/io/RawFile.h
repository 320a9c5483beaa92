//===- RawFile.h - A checked view of a .heapraw file ------------*- C++ -*-===//

#ifndef HEAPPROF_PROFILE_IO_RAWFILE_H
#define HEAPPROF_PROFILE_IO_RAWFILE_H

#include "format/RawProfile.h"
#include "profile/model/Figures.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include <cstring>
#include <memory>
#include <vector>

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
    const char *Source = Bytes.data() + (Index * Stride);
    if (LLVM_UNLIKELY(Stride < sizeof(T)))
      return readShort(Source);
    T Element; // NOLINT(*-member-init)
    std::memcpy(&Element, Source, sizeof Element);
    return Element;
  }
  auto elements() const {
    return llvm::map_range(llvm::seq(size()),
                           [this](size_t I) { return (*this)[I]; });
  }
  size_t stride() const { return Stride; }

private:
  /// If this were inlined, the usual copy would become one of unknown size too.
  LLVM_ATTRIBUTE_NOINLINE T readShort(const char *Source) const {
    T Element{}; // NOLINT(*-enum-default-initialization): it is overwritten.
    std::memcpy(&Element, Source, Stride);
    return Element;
  }

  llvm::StringRef Bytes;
  size_t Stride = sizeof(T);
};

inline UInt128 runIdOf(const raw::Run &R) {
  return makeUInt128(R.Id[1], R.Id[0]);
}

/// The sections of a raw file. They point into the bytes that were parsed, or
/// into Unpacked.
struct RawFile {
  raw::Run Run;
  llvm::StringRef Strings;
  RawSection<raw::Module> Modules;
  RawSection<raw::Node> Nodes;
  RawSection<raw::Context> Contexts;
  RawSection<raw::Bucket> Buckets;
  RawSection<raw::Level> Timeline;
  RawSection<raw::Usage> Usages;
  RawSection<raw::Stretch> Stretches;
  RawSection<raw::Caveat> Caveats;
  /// Two, or none.
  RawSection<raw::Residency> Residencies;
  RawSection<raw::Level> ResidentTimeline;
  /// Unset if the runtime took no moments.
  std::optional<RawSection<raw::Moment>> Moments;
  RawSection<raw::Share> Shares;
  RawSection<raw::NamedThreads> Threads;
  /// One for each context. Unset unless the run was sampled.
  std::optional<RawSection<raw::Uncertainty>> Uncertainties;
  /// The parsed types, keyed by the bytes of raw::Usage::Type.
  llvm::StringMap<std::shared_ptr<const ObjectType>> Types;
  /// The elements of the sections that were packed.
  std::vector<std::unique_ptr<uint64_t[]>> Unpacked;

  /// In a file that this returns, every string and index is in range and every
  /// histogram and usage is valid.
  static llvm::Expected<RawFile> parse(llvm::StringRef Data);

  llvm::StringRef string(raw::String S) const {
    return Strings.substr(S.Offset, S.Size);
  }
  /// Appends the \p Size buckets from \p Next on, which this moves past them.
  /// Returns whether they are valid.
  bool readHistogram(size_t &Next, uint32_t Size, Histogram &H) const {
    for (; Size != 0; --Size, ++Next)
      if (raw::Bucket B = Buckets[Next]; !H.append({B.Index, B.Count}))
        return false;
    return true;
  }
  /// Reads the usage of a context in the same way. \p Next indexes Stretches.
  bool readUsage(size_t Context, size_t &Next, Usage &U) const;
};

} // namespace heapprof

#endif // HEAPPROF_PROFILE_IO_RAWFILE_H
