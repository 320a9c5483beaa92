//===- Container.cpp - The envelope of a merged profile -------------------===//

#include "profile/io/Container.h"
#include "profile/io/InputFile.h"
#include "profile/io/InputLimits.h"
#include "llvm/Support/EndianStream.h"
#include "llvm/Support/MathExtras.h"
#include <memory>
#include <zstd.h>
#include <zstd_errors.h>

using namespace llvm;
using namespace heapprof;

constexpr uint32_t Version = 1;
constexpr size_t HeaderSize = ContainerMagic.size() + sizeof Version;
constexpr size_t MaxPayloadSize = size_t{1} << 30;
/// The most payload for each byte of the file.
constexpr size_t MaxExpansion = 64;
constexpr int CompressionLevel = 6;

/// The frame, if any, that brings a file of \p FileSize bytes up to the size
/// that its payload requires.
static std::string makePadding(size_t FileSize, size_t PayloadSize) {
  std::string Padding;
  size_t Required = divideCeil(PayloadSize, MaxExpansion);
  if (FileSize < Required) {
    raw_string_ostream OS(Padding);
    support::endian::Writer Writer(OS, endianness::little);
    Writer.write<uint32_t>(ZSTD_MAGIC_SKIPPABLE_START);
    Writer.write<uint32_t>(Required - FileSize);
    OS.write_zeros(Required - FileSize);
  }
  return Padding;
}

Expected<std::string> heapprof::packContainer(StringRef Payload) {
  if (Error E = checkSize("it unpacks to", Payload.size(), MaxPayloadSize))
    return E;

  std::string File = ContainerMagic.str();
  File.resize(HeaderSize + ZSTD_compressBound(Payload.size()));
  support::endian::write32le(&File[ContainerMagic.size()], Version);

  std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> Zstd(ZSTD_createCCtx(),
                                                            ZSTD_freeCCtx);
  if (!Zstd)
    return createStringError("cannot compress: out of memory");
  ZSTD_CCtx_setParameter(Zstd.get(), ZSTD_c_compressionLevel, CompressionLevel);
  ZSTD_CCtx_setParameter(Zstd.get(), ZSTD_c_checksumFlag, 1);
  size_t Size =
      ZSTD_compress2(Zstd.get(), &File[HeaderSize], File.size() - HeaderSize,
                     Payload.data(), Payload.size());
  if (ZSTD_isError(Size))
    return createStringError("cannot compress: %s", ZSTD_getErrorName(Size));
  File.resize(HeaderSize + Size);
  File += makePadding(File.size(), Payload.size());
  return File;
}

Expected<std::string> heapprof::unpackContainer(StringRef File) {
  if (File.size() <= HeaderSize)
    return makeTruncatedError(File.size());
  if (!File.starts_with(ContainerMagic))
    return makeCorruptError("wrong magic number");
  uint32_t Found =
      support::endian::read32le(File.data() + ContainerMagic.size());
  if (Found != Version)
    return makeVersionError(Found, Version);

  StringRef Frames = File.drop_front(HeaderSize);
  size_t FrameSize = ZSTD_findFrameCompressedSize(Frames.data(), Frames.size());
  if (ZSTD_getErrorCode(FrameSize) == ZSTD_error_srcSize_wrong)
    return makeTruncatedError(File.size());
  if (ZSTD_isError(FrameSize))
    return makeCorruptError(ZSTD_getErrorName(FrameSize));

  uint64_t Size = ZSTD_getFrameContentSize(Frames.data(), FrameSize);
  if (Size == ZSTD_CONTENTSIZE_UNKNOWN || Size == ZSTD_CONTENTSIZE_ERROR)
    return makeCorruptError("the payload does not state its size");
  uint64_t Limit = std::min(MaxPayloadSize, File.size() * MaxExpansion);
  if (Error E = checkSize("it unpacks to", Size, Limit))
    return E;
  if (Frames.drop_front(FrameSize) != makePadding(HeaderSize + FrameSize, Size))
    return makeCorruptError("unexpected bytes follow the payload");

  std::string Payload(Size, '\0');
  size_t Result =
      ZSTD_decompress(Payload.data(), Size, Frames.data(), FrameSize);
  if (ZSTD_getErrorCode(Result) == ZSTD_error_memory_allocation)
    report_bad_alloc_error("zstd");
  if (ZSTD_isError(Result))
    return makeCorruptError(ZSTD_getErrorName(Result));
  return Payload;
}
