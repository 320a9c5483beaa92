//===- DynamicSymbols.h - What the loader binds, and to what ----*- C++ -*-===//
//
// The loader binds a program's calls to the runtime's interceptors because
// those come first in its search. Where they do not, the runtime corrects the
// loader's tables. Nothing here allocates, takes a lock or changes any code.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_RUNTIME_OS_DYNAMICSYMBOLS_H
#define HEAPPROF_RUNTIME_OS_DYNAMICSYMBOLS_H

#include "runtime/os/Modules.h"

#include <elf.h>
#include <span>
#include <string_view>

namespace heapprof::rt::os {

/// The symbols that one module defines for others, and those that it uses.
class DynamicSymbols {
public:
  explicit DynamicSymbols(const LoadedModule &Module);

  bool defines(std::string_view Name) const { return find(Name) != nullptr; }
  /// Null unless the module defines the function.
  void *addressOf(std::string_view Name) const;

  /// From now on, the loader finds \p Function where it would have found the
  /// module's definition. \p Resolver returns \p Function, and stands in for
  /// that of an ifunc. Returns false if the system forbids the change.
  bool redefine(std::string_view Name, const void *Function,
                const void *(*Resolver)()) const;

  /// Points each of the module's references at what \p Choose returns for its
  /// name, unless that is null. Returns false if the system forbids that.
  template <typename Function> bool rebind(Function Choose) const {
    return changeReferences(
        [&](std::string_view Name, uintptr_t) { return Choose(Name); });
  }

  // The rest make changes that can be undone.

  struct Change {
    const void *From;
    const void *To;
  };

  /// Like addressOf, but for an ifunc this is its resolver.
  const void *valueOf(std::string_view Name) const;
  /// Changes those versions of a symbol that have the old value.
  bool changeSymbol(std::string_view Name, Change Wanted) const;
  /// Like rebind, but \p Choose is also told what the reference holds.
  template <typename Chooser> bool changeReferences(Chooser Choose) const {
    return changeReferences(
        [](void *Callee, std::string_view Name, uintptr_t Address) {
          return (*static_cast<Chooser *>(Callee))(Name, Address);
        },
        &Choose);
  }

private:
  bool changeReferences(const void *(*Choose)(void *, std::string_view,
                                              uintptr_t),
                        void *Argument) const;
  /// Finds the next version of a symbol, after \p Last if that is given.
  const Elf64_Sym *find(std::string_view Name,
                        const Elf64_Sym *Last = nullptr) const;
  bool overwrite(const uint64_t &Word, uint64_t Value) const;

  LoadedModule Module;
  const Elf64_Sym *Symbols = nullptr;
  const char *Names = nullptr;
  const uint32_t *HashTable = nullptr;
  std::span<const Elf64_Rela> Relocations[2];
};

} // namespace heapprof::rt::os

#endif // HEAPPROF_RUNTIME_OS_DYNAMICSYMBOLS_H
