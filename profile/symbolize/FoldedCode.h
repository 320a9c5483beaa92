//===- FoldedCode.h - Code that several functions share ---------*- C++ -*-===//

#ifndef HEAPPROF_PROFILE_SYMBOLIZE_FOLDEDCODE_H
#define HEAPPROF_PROFILE_SYMBOLIZE_FOLDEDCODE_H

#include "profile/symbolize/DwarfReader.h"
#include "profile/symbolize/SymbolTable.h"
#include "llvm/ADT/ArrayRef.h"
#include <cstdint>

namespace heapprof {

/// Whether several functions were folded into the code at \p Address, which
/// \p Symbols cover. \p Dwarf is null unless it describes the address.
bool isFoldedCode(uint64_t Address, llvm::ArrayRef<FunctionSymbol> Symbols,
                  LinkerFolding Linker, DwarfReader *Dwarf);

} // namespace heapprof

#endif // HEAPPROF_PROFILE_SYMBOLIZE_FOLDEDCODE_H
