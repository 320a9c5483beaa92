//===- DynamicSymbols.cpp - What the loader binds, and to what ------------===//

#include "runtime/os/DynamicSymbols.h"

#include "runtime/os/Memory.h"
#include "runtime/os/Process.h"
#include "runtime/os/Syscall.h"

#include <sys/auxv.h>
#include <sys/mman.h>

namespace heapprof::rt::os {

/// Calling strlen would count as an access.
static std::string_view nameAt(const char *First) {
  size_t Size = 0;
  while (First[Size] != '\0')
    ++Size;
  return {First, Size};
}

DynamicSymbols::DynamicSymbols(const LoadedModule &Module) : Module(Module) {
  const auto ValueOf = [&](Elf64_Sxword Tag) -> uint64_t {
    for (const Elf64_Dyn *Entry = Module.dynamicSection();
         Entry && Entry->d_tag != DT_NULL; ++Entry)
      if (Entry->d_tag == Tag)
        return Entry->d_un.d_val;
    return 0;
  };
  // The loader adds the bias in place, unless the section is read-only.
  const auto AddressOf = [&](Elf64_Sxword Tag) {
    const uintptr_t Value = ValueOf(Tag);
    return reinterpret_cast<const void *>(
        Value != 0 && Value < Module.bias() ? Value + Module.bias() : Value);
  };
  const auto Table = [&](Elf64_Sxword Tag, Elf64_Sxword SizeTag) {
    return std::span(static_cast<const Elf64_Rela *>(AddressOf(Tag)),
                     ValueOf(SizeTag) / sizeof(Elf64_Rela));
  };
  Symbols = static_cast<const Elf64_Sym *>(AddressOf(DT_SYMTAB));
  Names = static_cast<const char *>(AddressOf(DT_STRTAB));
  HashTable = static_cast<const uint32_t *>(AddressOf(DT_GNU_HASH));
  // Those without a symbol come first, and are most of them.
  Relocations[0] = Table(DT_RELA, DT_RELASZ).subspan(ValueOf(DT_RELACOUNT));
  Relocations[1] = Table(DT_JMPREL, DT_PLTRELSZ);
}

const Elf64_Sym *DynamicSymbols::find(std::string_view Name,
                                      const Elf64_Sym *Last) const {
  if (!HashTable || HashTable[0] == 0)
    return nullptr;
  // The header is followed by a Bloom filter of 64-bit words, the buckets, and
  // a hash for each symbol. The lowest bit of a hash ends a bucket's chain.
  const uint32_t NumBuckets = HashTable[0];
  const uint32_t FirstHashed = HashTable[1];
  const uint32_t *Buckets = HashTable + 4 + (size_t{2} * HashTable[2]);
  const uint32_t *Hashes = Buckets + NumBuckets;
  uint32_t Hash = 5381;
  for (const unsigned char Letter : Name)
    Hash = (Hash * 33) + Letter;

  uint32_t Index = Buckets[Hash % NumBuckets];
  for (bool More = Index != 0; More; ++Index) {
    const uint32_t Own = Hashes[Index - FirstHashed];
    const Elf64_Sym &Symbol = Symbols[Index];
    if ((Own | 1) == (Hash | 1) && (!Last || &Symbol > Last) &&
        Symbol.st_shndx != SHN_UNDEF && nameAt(Names + Symbol.st_name) == Name)
      return &Symbol;
    More = Own % 2 == 0;
  }
  return nullptr;
}

static bool isIndirect(const Elf64_Sym &Symbol) {
  return ELF64_ST_TYPE(Symbol.st_info) == STT_GNU_IFUNC;
}

void *DynamicSymbols::addressOf(std::string_view Name) const {
  const Elf64_Sym *Symbol = find(Name);
  if (!Symbol)
    return nullptr;
  auto *Address = reinterpret_cast<void *>(Module.bias() + Symbol->st_value);
  using Resolver = void *(uint64_t Capabilities);
  return isIndirect(*Symbol)
             ? reinterpret_cast<Resolver *>(Address)(getauxval(AT_HWCAP))
             : Address;
}

bool DynamicSymbols::overwrite(const uint64_t &Word, uint64_t Value) const {
  if (Word == Value)
    return true;
  const auto Address = reinterpret_cast<uintptr_t>(&Word);
  const uintptr_t Page = alignDown(Address, pageSize());
  int Protection = PROT_NONE;
  bool IsRelocatedReadOnly = false;
  for (const Elf64_Phdr &Segment : Module.segments()) {
    const uintptr_t Begin = Module.bias() + Segment.p_vaddr;
    const uintptr_t End = Begin + Segment.p_memsz;
    if (Segment.p_type == PT_GNU_RELRO)
      IsRelocatedReadOnly |=
          AddressRange{alignDown(Begin, pageSize()), alignDown(End, pageSize())}
              .contains(Page);
    if (Segment.p_type == PT_LOAD && AddressRange{Begin, End}.contains(Address))
      Protection = PROT_READ |
                   ((Segment.p_flags & PF_W) != 0 ? PROT_WRITE : 0) |
                   ((Segment.p_flags & PF_X) != 0 ? PROT_EXEC : 0);
  }
  if (IsRelocatedReadOnly)
    Protection &= ~PROT_WRITE;

  const bool IsReadOnly = (Protection & PROT_WRITE) == 0;
  if (Protection == PROT_NONE ||
      (IsReadOnly && systemCall(SYS_mprotect, Page, pageSize(),
                                Protection | PROT_WRITE) != 0))
    return false;
  // Another thread may be reading it.
  *const_cast<volatile uint64_t *>(&Word) = Value;
  if (IsReadOnly)
    systemCall(SYS_mprotect, Page, pageSize(), Protection);
  return true;
}

bool DynamicSymbols::redefine(std::string_view Name, const void *Function,
                              const void *(*Resolver)()) const {
  bool Succeeded = true;
  for (const Elf64_Sym *Symbol = nullptr; (Symbol = find(Name, Symbol));)
    Succeeded &= overwrite(Symbol->st_value,
                           (isIndirect(*Symbol)
                                ? reinterpret_cast<uintptr_t>(Resolver)
                                : reinterpret_cast<uintptr_t>(Function)) -
                               Module.bias());
  return Succeeded;
}

const void *DynamicSymbols::valueOf(std::string_view Name) const {
  const Elf64_Sym *Symbol = find(Name);
  return Symbol ? reinterpret_cast<void *>(Module.bias() + Symbol->st_value)
                : nullptr;
}

bool DynamicSymbols::changeSymbol(std::string_view Name, Change Wanted) const {
  const auto ValueFor = [&](const void *Address) {
    return reinterpret_cast<uintptr_t>(Address) - Module.bias();
  };
  bool Succeeded = true;
  for (const Elf64_Sym *Symbol = nullptr; (Symbol = find(Name, Symbol));)
    if (Symbol->st_value == ValueFor(Wanted.From))
      Succeeded &= overwrite(Symbol->st_value, ValueFor(Wanted.To));
  return Succeeded;
}

bool DynamicSymbols::changeReferences(const void *(*Choose)(void *,
                                                            std::string_view,
                                                            uintptr_t),
                                      void *Argument) const {
  bool Succeeded = true;
  for (const std::span<const Elf64_Rela> Table : Relocations)
    for (const Elf64_Rela &Each : Table) {
      if (!arch::storesAddress(ELF64_R_TYPE(Each.r_info)) ||
          Each.r_addend != 0 || Each.r_offset % sizeof(uint64_t) != 0)
        continue;
      const Elf64_Sym &Symbol = Symbols[ELF64_R_SYM(Each.r_info)];
      const auto &Word =
          *reinterpret_cast<const uint64_t *>(Module.bias() + Each.r_offset);
      if (const void *Function =
              Choose(Argument, nameAt(Names + Symbol.st_name), Word))
        Succeeded &= overwrite(Word, reinterpret_cast<uintptr_t>(Function));
    }
  return Succeeded;
}

} // namespace heapprof::rt::os
