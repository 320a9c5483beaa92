//===- Modules.cpp - What another process has loaded ----------------------===//

#include "tools/profdata-heap/attach/Modules.h"
#include "tools/profdata-heap/attach/Machine.h"
#include "llvm/Support/DJB.h"
#include "llvm/Support/MathExtras.h"
#include <array>
#include <cstring>

using namespace llvm;
using namespace llvm::ELF;
using namespace heapprof;
using namespace heapprof::attach;

/// The process may hold anything, so no walk through its memory goes further.
constexpr uint64_t MaxSteps = 4096;

std::vector<Module> Module::listOf(const Process &Target) {
  std::vector<Module> All;
  const std::vector<Mapping> Mappings = Target.mappings();
  for (const Mapping &Each : Mappings) {
    // Reading a device's memory could act on the device.
    if (Each.Offset != 0 || !Each.Name.starts_with('/') ||
        (Each.Name.starts_with("/dev/") &&
         !Each.Name.starts_with("/dev/shm")) ||
        (!All.empty() && All.back().contains(Each.Begin)))
      continue;
    const auto Header = Target.read<Elf64_Ehdr>(Each.Begin);
    if (!Header || !Header->checkMagic() ||
        Header->getFileClass() != ELFCLASS64 || Header->e_machine != ElfMachine)
      continue;
    Module New(Target, Each.Name);
    New.Segments.resize(Header->e_phnum);
    if (!Target.readBytes(Each.Begin + Header->e_phoff, New.Segments.data(),
                          New.Segments.size() * sizeof(Elf64_Phdr)))
      continue;
    std::vector<Elf64_Phdr> Loads = New.segments(PT_LOAD);
    erase_if(Loads, [](const Elf64_Phdr &Load) { return Load.p_filesz == 0; });
    if (Loads.empty())
      continue;
    New.Bias = Each.Begin - (Loads.front().p_vaddr - Loads.front().p_offset);
    // A program may also map such a file just to read it.
    const uint64_t Last = New.Bias + Loads.back().p_vaddr;
    if (any_of(Mappings, [&](const Mapping &Part) {
          return Part.contains(Last) && Part.Name == Each.Name &&
                 Part.Begin != Each.Begin;
        }))
      All.push_back(std::move(New));
  }
  return All;
}

std::vector<Elf64_Phdr> Module::segments(uint32_t Type) const {
  std::vector<Elf64_Phdr> Found;
  for (const Elf64_Phdr &Each : Segments)
    if (Each.p_type == Type)
      Found.emplace_back(Each).p_vaddr += Bias;
  return Found;
}

bool Module::contains(uint64_t Address) const {
  return any_of(Segments, [&](const Elf64_Phdr &Each) {
    return Each.p_type == PT_LOAD &&
           Address - Bias - Each.p_vaddr < Each.p_memsz;
  });
}

uint64_t Module::tableOf(int64_t Tag) const {
  for (const Elf64_Phdr &Dynamic : segments(PT_DYNAMIC)) {
    std::vector<Elf64_Dyn> Entries(
        std::min(Dynamic.p_memsz / sizeof(Elf64_Dyn), MaxSteps));
    Target->readBytes(Dynamic.p_vaddr, Entries.data(),
                      Entries.size() * sizeof(Elf64_Dyn));
    // The loader adds the bias in place, unless the section is read-only.
    for (const Elf64_Dyn &Each : Entries)
      if (Each.d_tag == Tag)
        return Each.d_un.d_ptr + (Each.d_un.d_ptr < Bias ? Bias : 0);
  }
  return 0;
}

uint64_t Module::addressOf(StringRef Name) const {
  const uint64_t Table = tableOf(DT_GNU_HASH);
  const auto Header = Target->read<std::array<uint32_t, 4>>(Table);
  if (!Header || Header->front() == 0)
    return 0;
  const auto [NumBuckets, FirstHashed, FilterWords, Shift] = *Header;
  const uint64_t Buckets = Table + sizeof *Header + (uint64_t{8} * FilterWords);
  const auto WordAt = [&](uint64_t Index) {
    return Target->read<uint32_t>(Buckets + (4 * Index)).value_or(0);
  };

  const uint32_t Hash = djbHash(Name);
  const uint64_t First = WordAt(Hash % NumBuckets);
  for (uint64_t Index = First; First != 0 && Index < First + MaxSteps;
       ++Index) {
    // The lowest bit of a symbol's hash ends its bucket.
    const uint32_t Own = WordAt(NumBuckets + Index - FirstHashed);
    if ((Own | 1) == (Hash | 1))
      if (const auto Symbol = Target->read<Elf64_Sym>(
              tableOf(DT_SYMTAB) + (Index * sizeof(Elf64_Sym)));
          Symbol && Symbol->st_shndx != SHN_UNDEF &&
          Target->readString(tableOf(DT_STRTAB) + Symbol->st_name) == Name)
        return Bias + Symbol->st_value;
    if (Own % 2 != 0)
      break;
  }
  return 0;
}

uint64_t Module::findNote(uint32_t Type) const {
  for (const Elf64_Phdr &Notes : segments(PT_NOTE)) {
    const uint64_t Alignment = Notes.p_align == 8 ? 8 : 4;
    const uint64_t End = Notes.p_vaddr + std::min(Notes.p_memsz, 16 * MaxSteps);
    for (uint64_t Next = Notes.p_vaddr; Next < End;) {
      const auto Note = Target->read<Elf64_Nhdr>(Next);
      if (!Note)
        break;
      const uint64_t Owner = Next + sizeof *Note;
      const uint64_t Value = alignTo(Owner + Note->n_namesz, Alignment);
      if (Note->n_type == Type && Target->readString(Owner) == "heapprof")
        return Value;
      Next = alignTo(Value + Note->n_descsz, Alignment);
    }
  }
  return 0;
}

const Module *attach::findDefiner(ArrayRef<Module> Modules, StringRef Name) {
  const auto *Found = find_if(
      Modules, [&](const Module &Each) { return Each.addressOf(Name) != 0; });
  return Found != Modules.end() ? Found : nullptr;
}

uint64_t attach::entryPointOf(const Process &Target) {
  // AT_ENTRY, whose header clashes with LLVM's.
  constexpr uint64_t Key = 9;
  const std::string Bytes = readProcFile(Target.anyThread(), "auxv");
  uint64_t Pair[2];
  for (size_t At = 0; At + sizeof Pair <= Bytes.size(); At += sizeof Pair)
    if (std::memcpy(Pair, &Bytes[At], sizeof Pair); Pair[0] == Key)
      return Pair[1];
  return 0;
}
