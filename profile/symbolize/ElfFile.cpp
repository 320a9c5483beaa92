//===- ElfFile.cpp - A binary or a separate debug file --------------------===//

#include "profile/symbolize/ElfFile.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Object/BuildID.h"
#include "llvm/Object/Decompressor.h"
#include "llvm/Object/ELFObjectFile.h"
#include "llvm/Support/CRC.h"
#include "llvm/Support/DataExtractor.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include <lzma.h>
#include <memory>

using namespace llvm;
using namespace heapprof;

static std::string describeBuildId(StringRef Id) {
  return Id.empty() ? "none" : toHex(Id, /*LowerCase=*/true);
}

Expected<ElfFile> ElfFile::open(const std::string &Path,
                                std::optional<StringRef> BuildId) {
  auto Fail = [&](const Twine &Cause) {
    return createFileError(Path, createStringError(Cause));
  };
  sys::fs::file_status Status;
  if (std::error_code EC = sys::fs::status(Path, Status))
    return createFileError(Path, EC);
  if (!is_regular_file(Status))
    return Fail("not a regular file");
  Expected<Owner> File = object::ObjectFile::createObjectFile(Path);
  if (!File)
    return createFileError(Path, File.takeError());
  if (!File->getBinary()->isELF())
    return Fail("not an ELF file");
  StringRef Found = toStringRef(object::getBuildID(File->getBinary()));
  if (BuildId && Found != *BuildId)
    return Fail("rebuilt since the run: its build ID is " +
                describeBuildId(Found) + ", not " + describeBuildId(*BuildId));
  return ElfFile(std::move(*File), Status);
}

StringRef ElfFile::buildId() const {
  return toStringRef(object::getBuildID(&object()));
}

template <typename ELFT>
static std::optional<uint64_t>
findCode(const object::ELFObjectFile<ELFT> &Object, uint64_t Offset) {
  if (auto Segments = expectedToOptional(Object.getELFFile().program_headers()))
    for (const auto &S : *Segments)
      if (S.p_type == ELF::PT_LOAD && (S.p_flags & ELF::PF_X) &&
          Offset - S.p_offset < S.p_filesz)
        return Offset - S.p_offset + S.p_vaddr;
  return std::nullopt;
}

std::optional<uint64_t> ElfFile::addressOfCode(uint64_t FileOffset) const {
  if (const auto *Object = dyn_cast<object::ELF64LEObjectFile>(&object()))
    return findCode(*Object, FileOffset);
  if (const auto *Object = dyn_cast<object::ELF32LEObjectFile>(&object()))
    return findCode(*Object, FileOffset);
  return std::nullopt;
}

std::optional<object::SectionRef> ElfFile::section(StringRef Name) const {
  for (const object::SectionRef &Section : object().sections())
    if (expectedToOptional(Section.getName()) == Name && !Section.isVirtual() &&
        Section.getSize() != 0)
      return Section;
  return std::nullopt;
}

std::optional<StringRef> ElfFile::contents(StringRef SectionName) const {
  const std::optional<object::SectionRef> Section = section(SectionName);
  return Section ? expectedToOptional(Section->getContents()) : std::nullopt;
}

std::optional<DebugLink> ElfFile::debugLink() const {
  // A name, zeros to a multiple of 4 bytes, and the checksum.
  StringRef Link = contents(".gnu_debuglink").value_or("");
  StringRef Name = Link.split('\0').first;
  StringRef Checksum = Link.substr(alignTo(Name.size() + 1, 4));
  if (Name.empty() || Checksum.size() < sizeof(uint32_t))
    return std::nullopt;
  return DebugLink{Name, support::endian::read32le(Checksum.data())};
}

uint32_t ElfFile::checksum() const {
  return crc32(arrayRefFromStringRef(object().getData()));
}

std::optional<SupplementLink> ElfFile::readDebugSup(bool IsSupplement) const {
  constexpr StringRef Name = ".debug_sup";
  // The section holds little more than a path.
  constexpr uint64_t MaxSize = 1 << 16;
  const std::optional<object::SectionRef> Section = section(Name);
  if (!Section)
    return std::nullopt;
  SmallString<0> Bytes(contents(Name).value_or(""));
  if (Section->isCompressed()) {
    auto Packed = expectedToOptional(object::Decompressor::create(
        Name, contents(Name).value_or(""), object().isLittleEndian(),
        object().is64Bit()));
    if (!Packed || Packed->getDecompressedSize() > MaxSize ||
        errorToBool(Packed->resizeAndDecompress(Bytes)))
      Bytes.clear();
  }

  // The layout is that of DWARF 5, section 7.3.6. Damaged fields read as empty.
  const DataExtractor Data(Bytes.str(), object().isLittleEndian(),
                           object().getBytesInAddress());
  uint64_t Offset = sizeof(uint16_t);
  if ((Data.getU8(&Offset) != 0) != IsSupplement)
    return std::nullopt;
  const StringRef Path = Data.getCStrRef(&Offset);
  const uint64_t Size = Data.getULEB128(&Offset);
  return SupplementLink{Path.str(), Data.getBytes(&Offset, Size).str()};
}

std::optional<SupplementLink> ElfFile::supplementLink() const {
  if (const std::optional<StringRef> Link = contents(".gnu_debugaltlink")) {
    const auto [Path, Id] = Link->split('\0');
    return SupplementLink{Path.str(), Id.str()};
  }
  return readDebugSup(/*IsSupplement=*/false);
}

std::string ElfFile::supplementId() const {
  const std::optional<SupplementLink> Own = readDebugSup(/*IsSupplement=*/true);
  return Own ? Own->Id : buildId().str();
}

static Expected<std::string> decompressXz(StringRef Packed) {
  // This bounds the decoder's memory, and also the result.
  constexpr size_t MaxSize = size_t{1} << 30;
  constexpr size_t Step = size_t{1} << 16;
  lzma_stream Stream = LZMA_STREAM_INIT;
  const std::unique_ptr<lzma_stream, decltype(&lzma_end)> Owner(&Stream,
                                                                lzma_end);
  lzma_ret Status = lzma_stream_decoder(&Stream, MaxSize, /*flags=*/0);
  Stream.next_in = Packed.bytes_begin();
  Stream.avail_in = Packed.size();
  std::string Bytes;
  while (Status == LZMA_OK && Stream.total_out < MaxSize) {
    Bytes.resize(Stream.total_out + Step);
    Stream.next_out = reinterpret_cast<uint8_t *>(&Bytes[Stream.total_out]);
    Stream.avail_out = Step;
    Status = lzma_code(&Stream, LZMA_FINISH);
  }
  if (Status != LZMA_STREAM_END)
    return createStringError("it does not decompress");
  Bytes.resize(Stream.total_out);
  return Bytes;
}

Expected<std::optional<ElfFile>> ElfFile::miniDebugInfo() const {
  const std::optional<StringRef> Packed = contents(".gnu_debugdata");
  if (!Packed)
    return std::nullopt;
  Expected<std::string> Bytes = decompressXz(*Packed);
  if (!Bytes)
    return Bytes.takeError();
  auto Buffer = MemoryBuffer::getMemBufferCopy(*Bytes, path());
  auto Object = object::ObjectFile::createELFObjectFile(*Buffer);
  if (!Object)
    return Object.takeError();
  return ElfFile(Owner(std::move(*Object), std::move(Buffer)), Status);
}

LinkerFolding ElfFile::linkerFolding() const {
  const StringRef Comment = contents(".comment").value_or("");
  if (section(".note.gnu.gold-version") || Comment.contains("mold "))
    return LinkerFolding::DropsSymbols;
  return Comment.contains("LLD ") ? LinkerFolding::KeepsSymbols
                                  : LinkerFolding::Never;
}
