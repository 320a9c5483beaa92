//===- ElfFile.cpp - A binary or a separate debug file --------------------===//

#include "profile/symbolize/ElfFile.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Object/BuildID.h"
#include "llvm/Object/ELFObjectFile.h"
#include "llvm/Support/CRC.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/FileSystem.h"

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

std::optional<StringRef> ElfFile::contents(StringRef SectionName) const {
  for (const object::SectionRef &Section : object().sections())
    if (expectedToOptional(Section.getName()) == SectionName &&
        !Section.isVirtual() && Section.getSize() != 0)
      return expectedToOptional(Section.getContents());
  return std::nullopt;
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
