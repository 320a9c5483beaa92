//===- FoldedCode.cpp - Code that several functions share -----------------===//
//
// A linker's --icf and GCC's -fipa-icf keep one copy of identical functions.
// The symbols of all of them then have one address, and the DWARF names
// whichever was kept, perhaps with the lines of another. Nothing at that
// address says which of them was called.
//
// An alias gives one address several symbols too, but there every name is
// right. The two are told apart by what else a real function leaves behind:
// GCC keeps its definition in the DWARF, and linkers keep its line table.
// Without DWARF, only the kinds of the symbols are left to go by.
//
//===----------------------------------------------------------------------===//

#include "profile/symbolize/FoldedCode.h"
#include "profile/model/KnownCode.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include <algorithm>
#include <vector>

using namespace llvm;
using namespace heapprof;

/// Drops a symbol's version, and a suffix such as ".cold".
static StringRef baseName(const FunctionSymbol &Symbol) {
  return Symbol.Name.substr(0, Symbol.Name.find_first_of(".@"));
}

static bool isMangled(const FunctionSymbol &Symbol) {
  return Symbol.Name.starts_with("_Z") || Symbol.Name.starts_with("_R");
}

/// Whether \p A and \p B differ only in the variant of a constructor or a
/// destructor, as _ZN1SC1Ev and _ZN1SC2Ev do.
static bool areVariants(StringRef A, StringRef B) {
  if (!A.starts_with("_Z") || A.size() != B.size())
    return false;
  const size_t At = std::ranges::mismatch(A, B).in1 - A.begin();
  const StringRef Before = A.take_front(At);
  const StringRef After = A.substr(At + 1);
  if (After.empty() || After != B.substr(At + 1) || !isDigit(A[At]) ||
      !isDigit(B[At]))
    return false;
  // The name ends there, unless template arguments or an ABI tag follow. An
  // inherited constructor is followed by its base class.
  return Before.ends_with("CI") ||
         ((Before.ends_with("C") || Before.ends_with("D")) &&
          StringRef("EIB").contains(After.front()));
}

static bool nameOneFunction(const FunctionSymbol &A, const FunctionSymbol &B) {
  if (baseName(A) != baseName(B))
    return areVariants(baseName(A), baseName(B));
  // Static functions of different files can have the same name.
  auto IsStatic = [](const FunctionSymbol &Symbol) {
    return Symbol.IsLocal && !Symbol.Name.contains(".localalias");
  };
  return !IsStatic(A) || !IsStatic(B);
}

/// Whether \p Symbol is of a kind that is no alias. Clang makes a destructor an
/// alias of its base class's if it has nothing else to do.
static bool isNeverAlias(const FunctionSymbol &Symbol) {
  return isMangled(Symbol) && !baseName(Symbol).ends_with("D1Ev") &&
         !baseName(Symbol).ends_with("D2Ev");
}

/// Whether \p Symbol looks like one of the aliases that C libraries define.
static bool isLikelyAlias(const FunctionSymbol &Symbol) {
  return !isMangled(Symbol) && (Symbol.IsWeak || Symbol.Name.starts_with("_"));
}

bool heapprof::isFoldedCode(uint64_t Address, ArrayRef<FunctionSymbol> Symbols,
                            LinkerFolding Linker, DwarfReader *Dwarf) {
  // A program can fold thousands of functions into one, and a few prove it.
  constexpr size_t MaxFunctions = 64;
  std::vector<FunctionSymbol> Functions;
  std::vector<StringRef> Names;
  for (const FunctionSymbol &Symbol : Symbols) {
    // Allocators give their entry points many names, and any of them will do.
    if (isAllocationFunction(Symbol.Name))
      return false;
    if (Functions.size() < MaxFunctions &&
        none_of(Functions, [&](const FunctionSymbol &Other) {
          return nameOneFunction(Symbol, Other);
        })) {
      Functions.push_back(Symbol);
      Names.push_back(baseName(Symbol));
    }
  }

  if (Functions.size() < 2)
    return Linker == LinkerFolding::DropsSymbols && Dwarf &&
           Dwarf->hasSeveralLines(Address);
  if (count_if(Functions, isNeverAlias) > 1)
    return true;
  const bool LinkerFolds = Linker != LinkerFolding::Never;
  if (Dwarf)
    return Dwarf->countDefinitions(Address, Names) > 1 ||
           (LinkerFolds && Dwarf->hasSeveralLines(Address));
  erase_if(Functions, isLikelyAlias);
  return Functions.size() > 1 &&
         (LinkerFolds ||
          std::ranges::any_of(Functions, &FunctionSymbol::IsLocal));
}
