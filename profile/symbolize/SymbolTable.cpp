//===- SymbolTable.cpp - A module's functions by address ------------------===//

#include "profile/symbolize/SymbolTable.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Object/ELFObjectFile.h"
#include <tuple>

using namespace llvm;
using namespace heapprof;

Error SymbolTable::add(const ElfFile &File) {
  const auto &Object = cast<object::ELFObjectFileBase>(File.object());
  std::vector<FunctionSymbol> Added;
  for (const object::ELFSymbolRef Symbol :
       File.hasSymbolTable() ? Object.symbols()
                             : Object.getDynamicSymbolIterators()) {
    // This goes first, since the getters that cannot fail abort on damage.
    Expected<StringRef> Name = Symbol.getName();
    if (!Name)
      return Name.takeError();
    // Functions that are written in assembly often have no type.
    if (Symbol.getSize() == 0 || (Symbol.getELFType() != ELF::STT_FUNC &&
                                  Symbol.getELFType() != ELF::STT_NOTYPE))
      continue;
    Expected<object::section_iterator> Section = Symbol.getSection();
    if (!Section)
      return Section.takeError();
    // Removing a section can leave dynamic symbols with the wrong one.
    if (*Section == Object.section_end() ||
        (Symbol.getELFType() != ELF::STT_FUNC && !(*Section)->isText()))
      continue;
    Expected<uint64_t> Start = Symbol.getAddress();
    if (!Start)
      return Start.takeError();
    Added.push_back({.Name = *Name,
                     .Start = *Start,
                     .Size = Symbol.getSize(),
                     .Index = Symbols.size() + Added.size(),
                     .IsLocal = Symbol.getBinding() == ELF::STB_LOCAL,
                     .IsWeak = Symbol.getBinding() == ELF::STB_WEAK});
  }
  append_range(Symbols, Added);
  sort(Symbols, [](const FunctionSymbol &A, const FunctionSymbol &B) {
    return std::tie(A.Start, A.Size, A.Index) <
           std::tie(B.Start, B.Size, B.Index);
  });
  return Error::success();
}

ArrayRef<FunctionSymbol> SymbolTable::at(uint64_t Address) const {
  const auto End = partition_point(
      Symbols, [&](const FunctionSymbol &S) { return S.Start <= Address; });
  auto Begin = End;
  while (Begin != Symbols.begin() && Begin[-1].Start == End[-1].Start &&
         Address - Begin[-1].Start < Begin[-1].Size)
    --Begin;
  return ArrayRef(Symbols).slice(Begin - Symbols.begin(), End - Begin);
}
