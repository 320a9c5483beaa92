//===- SymbolTable.h - A module's functions by address ----------*- C++ -*-===//

#ifndef HEAPPROF_PROFILE_SYMBOLIZE_SYMBOLTABLE_H
#define HEAPPROF_PROFILE_SYMBOLIZE_SYMBOLTABLE_H

#include "profile/symbolize/ElfFile.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include <cstdint>
#include <vector>

namespace heapprof {

struct FunctionSymbol {
  llvm::StringRef Name;
  uint64_t Start;
  uint64_t Size;
  /// This numbers the symbols in the order in which they were read.
  size_t Index;
  bool IsLocal;
  bool IsWeak;
};

/// Unlike LLVM's symbolizer, this keeps every name of an address.
class SymbolTable {
public:
  /// Adds the symbol table of \p File or, if it has none, its dynamic one. The
  /// file must outlive this table. A damaged table adds nothing.
  llvm::Error add(const ElfFile &File);

  /// Returns the symbols that start closest before \p Address and cover it. The
  /// best name comes last: the largest, and of those a global one if any.
  llvm::ArrayRef<FunctionSymbol> at(uint64_t Address) const;

private:
  /// These are sorted by start, size and index.
  std::vector<FunctionSymbol> Symbols;
};

} // namespace heapprof

#endif // HEAPPROF_PROFILE_SYMBOLIZE_SYMBOLTABLE_H
