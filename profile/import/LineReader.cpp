//===- LineReader.cpp - Stream the lines of a text profile ----------------===//

#include "profile/import/LineReader.h"
#include "profile/io/InputFile.h"
#include "profile/io/InputLimits.h"
#include <cstring>
#include <utility>
#include <vector>
#include <zstd.h>
#include <zstd_errors.h>
#define ZLIB_CONST
#include <zlib.h>

using namespace llvm;
using namespace heapprof;

constexpr size_t ChunkSize = size_t{1} << 16;
constexpr size_t StartSize = 32;
constexpr size_t MaxLineSize = size_t{16} << 20;
/// A kept row counts as RowBytes, and all rows may come to MaxTableRatio bytes
/// for each byte of the file.
constexpr uint64_t RowBytes = 64;
constexpr uint64_t MaxTableRatio = 1024;

/// The bytes of a file, unpacked if its first ones say that it is compressed.
class heapprof::Decompressor {
public:
  explicit Decompressor(ByteSource Source) : Source(std::move(Source)) {}
  Decompressor(const Decompressor &) = delete;
  Decompressor &operator=(const Decompressor &) = delete;
  ~Decompressor() {
    ZSTD_freeDStream(Zstd);
    inflateEnd(&Gzip);
  }

  /// Has the contract of a ByteSource.
  Expected<size_t> read(MutableArrayRef<char> Out);
  uint64_t fileSize() const { return FileSize; }

private:
  /// Each moves bytes from Compressed, and returns how many it wrote.
  using Decoder = Expected<size_t> (Decompressor::*)(MutableArrayRef<char>);
  Expected<size_t> decodePlain(MutableArrayRef<char> Out);
  Expected<size_t> decodeZstd(MutableArrayRef<char> Out);
  Expected<size_t> decodeGzip(MutableArrayRef<char> Out);

  Error fetch();
  Error chooseDecoder();

  ByteSource Source;
  std::vector<char> Buffer = std::vector<char>(ChunkSize);
  StringRef Compressed;
  uint64_t FileSize = 0;
  Decoder Decode = nullptr;
  bool WithinFrame = false;
  bool Ended = false;
  ZSTD_DStream *Zstd = nullptr;
  z_stream Gzip{};
};

Expected<size_t> Decompressor::decodePlain(MutableArrayRef<char> Out) {
  const size_t Size = std::min(Out.size(), Compressed.size());
  std::copy_n(Compressed.begin(), Size, Out.begin());
  Compressed = Compressed.drop_front(Size);
  return Size;
}

Expected<size_t> Decompressor::decodeZstd(MutableArrayRef<char> Out) {
  ZSTD_inBuffer From{Compressed.data(), Compressed.size(), 0};
  ZSTD_outBuffer To{Out.data(), Out.size(), 0};
  const size_t Result = ZSTD_decompressStream(Zstd, &To, &From);
  if (ZSTD_getErrorCode(Result) == ZSTD_error_memory_allocation)
    report_bad_alloc_error("zstd");
  if (ZSTD_isError(Result))
    return makeCorruptError(Twine("zstd: ") + ZSTD_getErrorName(Result));
  Compressed = Compressed.drop_front(From.pos);
  WithinFrame = Result != 0;
  return To.pos;
}

Expected<size_t> Decompressor::decodeGzip(MutableArrayRef<char> Out) {
  if (!WithinFrame)
    inflateReset(&Gzip);
  Gzip.next_in = Compressed.bytes_begin();
  Gzip.avail_in = Compressed.size();
  Gzip.next_out = reinterpret_cast<Bytef *>(Out.data());
  Gzip.avail_out = Out.size();
  const int Result = inflate(&Gzip, Z_NO_FLUSH);
  if (Result != Z_OK && Result != Z_STREAM_END && Result != Z_BUF_ERROR)
    return makeCorruptError(Twine("gzip: ") +
                            (Gzip.msg ? Gzip.msg : zError(Result)));
  Compressed = Compressed.take_back(Gzip.avail_in);
  WithinFrame = Result != Z_STREAM_END;
  return Out.size() - Gzip.avail_out;
}

/// Fills the whole buffer, so that no limit depends on a pipe's timing.
Error Decompressor::fetch() {
  size_t Size = 0;
  while (!Ended && Size != Buffer.size()) {
    Expected<size_t> Read = Source(MutableArrayRef(Buffer).drop_front(Size));
    if (!Read)
      return Read.takeError();
    Size += *Read;
    Ended = *Read == 0;
  }
  Compressed = {Buffer.data(), Size};
  FileSize += Size;
  return Error::success();
}

Error Decompressor::chooseDecoder() {
  constexpr int GzipWindowBits = 16 + MAX_WBITS;
  bool Ready = true;
  Decode = &Decompressor::decodePlain;
  if (Compressed.starts_with("\x28\xb5\x2f\xfd")) {
    Decode = &Decompressor::decodeZstd;
    Zstd = ZSTD_createDStream();
    Ready = Zstd != nullptr;
  } else if (Compressed.starts_with("\x1f\x8b")) {
    Decode = &Decompressor::decodeGzip;
    Ready = inflateInit2(&Gzip, GzipWindowBits) == Z_OK;
  }
  return Ready ? Error::success()
               : createStringError("cannot unpack: out of memory");
}

Expected<size_t> Decompressor::read(MutableArrayRef<char> Out) {
  while (true) {
    if (Compressed.empty())
      if (Error E = fetch())
        return E;
    if (!Decode)
      if (Error E = chooseDecoder())
        return E;
    const bool OutOfInput = Compressed.empty();
    if (OutOfInput && !WithinFrame)
      return 0;
    Expected<size_t> Size = (this->*Decode)(Out);
    if (!Size || *Size != 0)
      return Size;
    if (OutOfInput && WithinFrame)
      return makeTruncatedError(FileSize);
  }
}

LineReader::LineReader(ByteSource Source)
    : Bytes(std::make_unique<Decompressor>(std::move(Source))) {}

LineReader::~LineReader() = default;

uint64_t LineReader::fileSize() const { return Bytes->fileSize(); }

Error LineReader::refill() {
  const size_t Kept = Unread.size();
  if (Kept != 0 && Unread.data() != Buffer.data())
    std::memmove(Buffer.data(), Unread.data(), Kept);
  Buffer.resize_for_overwrite(Kept + ChunkSize);
  Expected<size_t> Read = Bytes->read({Buffer.data() + Kept, ChunkSize});
  if (!Read)
    return Read.takeError();
  Unread = {Buffer.data(), Kept + *Read};
  Ended = *Read == 0;
  return Error::success();
}

Expected<StringRef> LineReader::start() {
  while (!Ended && Unread.size() < StartSize)
    if (Error E = refill())
      return E;
  Unread.consume_front("\xef\xbb\xbf");
  if (!Unread.contains('\n') && Unread.rtrim('\r').contains('\r'))
    LineEnd = '\r';
  return Unread.take_front(StartSize);
}

bool LineReader::next() {
  if (std::exchange(WasPutBack, false))
    return true;
  size_t End = Unread.find(LineEnd);
  while (End == StringRef::npos && !Ended) {
    const size_t Searched = Unread.size();
    Error E = checkSize("the line has over", Searched, MaxLineSize);
    if (!E)
      E = refill();
    if (E) {
      ++Number;
      Failure = toString(atLine(std::move(E)));
      return false;
    }
    End = Unread.find(LineEnd, Searched);
  }
  if (Unread.empty())
    return false;
  ++Number;
  Terminated = End != StringRef::npos;
  Line = Unread.take_front(End);
  Unread = Unread.substr(Line.size() + 1);
  Line = Line.rtrim('\r');
  return true;
}

Error LineReader::takeError() {
  return Failure.empty() ? Error::success() : createStringError(Failure);
}

Error LineReader::countKept(uint64_t Rows, uint64_t ExtraBytes) {
  KeptBytes += (Rows * RowBytes) + ExtraBytes + Line.size();
  return atLine(checkSize("its tables unpack to over", KeptBytes,
                          expansionLimit(fileSize(), MaxTableRatio)));
}

Error LineReader::atLine(Error E) const {
  if (!E)
    return E;
  return createStringError("line " + Twine(Number) + ": " +
                           toString(std::move(E)));
}

Error LineReader::corrupt(const Twine &Cause) const {
  return Terminated ? atLine(makeCorruptError(Cause))
                    : truncated("the end of this line");
}

Error LineReader::truncated(const Twine &Missing) const {
  return atLine(createStringError("truncated profile: it lacks " + Missing));
}
