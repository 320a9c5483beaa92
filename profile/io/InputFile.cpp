//===- InputFile.cpp - Open a profile and tell its format -----------------===//

#include "profile/io/InputFile.h"
#include "format/RawProfile.h"
#include "profile/io/Container.h"
#include "profile/io/InputLimits.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/SmallVectorMemoryBuffer.h"

using namespace llvm;
using namespace heapprof;

/// The number of bytes that identifyFormat needs.
constexpr size_t HeadSize = 16;
constexpr uint64_t MaxFileSize = uint64_t{16} << 30;
/// Pipes are held in memory, where files are only mapped.
constexpr uint64_t MaxPipeSize = uint64_t{1} << 30;

FileFormat heapprof::identifyFormat(StringRef Data) {
  auto Matches = [Data](StringRef Magic) {
    return !Data.empty() && Magic.starts_with(Data.take_front(Magic.size()));
  };
  if (Matches({reinterpret_cast<const char *>(&raw::Magic), sizeof raw::Magic}))
    return FileFormat::Raw;
  return Matches(ContainerMagic) ? FileFormat::Merged : FileFormat::Foreign;
}

Expected<InputFile> InputFile::open(StringRef Path) {
  Expected<sys::fs::file_t> File = sys::fs::openNativeFileForRead(Path);
  if (!File)
    return File.takeError();
  InputFile In(*File);
  while (In.Head.size() < HeadSize) {
    char Bytes[HeadSize];
    Expected<size_t> Read = sys::fs::readNativeFile(*File, Bytes);
    if (!Read)
      return Read.takeError();
    if (*Read == 0)
      break;
    In.Head.append(Bytes, *Read);
  }
  In.Format = identifyFormat(In.Head);
  return In;
}

InputFile::~InputFile() {
  if (File != sys::fs::kInvalidFile)
    std::ignore = sys::fs::closeFile(File);
}

Expected<size_t> InputFile::read(MutableArrayRef<char> Buffer) {
  if (Head.empty())
    return sys::fs::readNativeFile(File, Buffer);
  const size_t Size = Head.copy(Buffer.data(), Buffer.size());
  Head.erase(0, Size);
  return Size;
}

static Expected<std::unique_ptr<MemoryBuffer>> readStream(InputFile &In) {
  constexpr size_t ChunkSize = size_t{1} << 16;
  SmallVector<char, 0> Data;
  while (true) {
    size_t Size = Data.size();
    if (Error E = checkSize("the pipe holds over", Size, MaxPipeSize))
      return E;
    Data.resize_for_overwrite(Size + ChunkSize);
    Expected<size_t> Read = In.read({Data.data() + Size, ChunkSize});
    if (!Read)
      return Read.takeError();
    Data.truncate(Size + *Read);
    if (*Read == 0)
      return std::make_unique<SmallVectorMemoryBuffer>(
          std::move(Data), /*RequiresNullTerminator=*/false);
  }
}

Expected<std::unique_ptr<MemoryBuffer>> InputFile::readAll() {
  if (Format == FileFormat::Foreign)
    return makeForeignError(Head);
  sys::fs::file_status Status;
  if (std::error_code EC = sys::fs::status(File, Status))
    return errorCodeToError(EC);
  if (!is_regular_file(Status))
    return readStream(*this);
  if (Error E = checkSize("the file has", Status.getSize(), MaxFileSize))
    return E;
  return errorOrToExpected(MemoryBuffer::getOpenFile(
      File, "", Status.getSize(), /*RequiresNullTerminator=*/false));
}

Expected<std::unique_ptr<MemoryBuffer>>
heapprof::readInputFile(StringRef Path) {
  Expected<InputFile> File = InputFile::open(Path);
  if (!File)
    return createFileError(Path, File.takeError());
  Expected<std::unique_ptr<MemoryBuffer>> Buffer = File->readAll();
  if (!Buffer)
    return createFileError(Path, Buffer.takeError());
  return Buffer;
}

Error heapprof::makeForeignError(StringRef Start) {
  return createStringError(Start.empty() ? "the file is empty"
                                         : "not a heapprof profile");
}

Error heapprof::makeCorruptError(const Twine &Cause) {
  return createStringError("corrupt profile: " + Cause);
}

Error heapprof::makeTruncatedError(uint64_t Size) {
  return createStringError("truncated profile: it ends after " + Twine(Size) +
                           " bytes");
}

Error heapprof::makeVersionError(uint32_t Found, uint32_t Supported) {
  if (Found < Supported)
    return makeCorruptError("there is no format version " + Twine(Found));
  return createStringError("format version " + Twine(Found) +
                           " is too new: this heapprof reads version " +
                           Twine(Supported));
}
