//===- Modules.cpp - Which loaded module defines a symbol -----------------===//

#include "allocator/Modules.h"

#include "allocator/slabs/Support.h"

#include <sys/auxv.h>

namespace heapprof::alloc {

Module::Module(const link_map &Map)
    : Path(Map.l_name), Base(Map.l_addr), Dynamic(Map.l_ld) {
  for (const auto *Entry = Dynamic; Entry && Entry->d_tag != DT_NULL; ++Entry) {
    // The dynamic linker has relocated the entries if it could write to them.
    const ElfW(Addr) Value = Entry->d_un.d_ptr;
    const ElfW(Addr) Address = Value < Base ? Base + Value : Value;
    if (Entry->d_tag == DT_SYMTAB)
      Symbols = pointerTo<ElfW(Sym)>(Address);
    else if (Entry->d_tag == DT_VERSYM)
      Versions = pointerTo<ElfW(Versym)>(Address);
    else if (Entry->d_tag == DT_STRTAB)
      Strings = pointerTo<char>(Address);
    else if (Entry->d_tag == DT_GNU_HASH)
      GnuHash = pointerTo<uint32_t>(Address);
    else if (Entry->d_tag == DT_HASH)
      SysVHash = pointerTo<uint32_t>(Address);
  }
}

bool Module::isThisLibrary() const { return Dynamic == _DYNAMIC; }

void *Module::match(uint32_t Index, std::string_view Name) const {
  constexpr ElfW(Versym) NotDefault = 0x8000;
  const ElfW(Sym) &Symbol = Symbols[Index];
  if (Symbol.st_shndx == SHN_UNDEF || Name != Strings + Symbol.st_name ||
      (Versions && Versions[Index] & NotDefault))
    return nullptr;
  const ElfW(Addr) Address = Base + Symbol.st_value;
  return ELF64_ST_TYPE(Symbol.st_info) == STT_GNU_IFUNC
             ? pointerTo<void *(uint64_t)>(Address)(getauxval(AT_HWCAP))
             : pointerTo(Address);
}

void *Module::findByGnuHash(std::string_view Name) const {
  const uint32_t NumBuckets = GnuHash[0];
  const uint32_t FirstHashed = GnuHash[1];
  const uint32_t FilterWords = GnuHash[2] * (sizeof(ElfW(Addr)) / 4);
  const uint32_t *Buckets = GnuHash + 4 + FilterWords;
  const uint32_t *Hashes = Buckets + NumBuckets;

  uint32_t Hash = 5381;
  for (const unsigned char Character : Name)
    Hash = Hash * 33 + Character;

  // The low bit of a stored hash marks the end of its bucket.
  uint32_t Index = NumBuckets != 0 ? Buckets[Hash % NumBuckets] : 0;
  for (bool AtEnd = Index == 0; !AtEnd; ++Index) {
    const uint32_t Stored = Hashes[Index - FirstHashed];
    if ((Stored | 1) == (Hash | 1))
      if (void *Found = match(Index, Name))
        return Found;
    AtEnd = Stored & 1;
  }
  return nullptr;
}

void *Module::find(std::string_view Name) const {
  if (GnuHash)
    return findByGnuHash(Name);
  const uint32_t NumSymbols = SysVHash ? SysVHash[1] : 0;
  for (uint32_t Index = 0; Index != NumSymbols; ++Index)
    if (void *Found = match(Index, Name))
      return Found;
  return nullptr;
}

} // namespace heapprof::alloc
