//===- DebugTypes.h - Questions about debug types ---------------*- C++ -*-===//

#ifndef HEAPPROF_INSTRUMENTATION_PASS_TYPES_DEBUGTYPES_H
#define HEAPPROF_INSTRUMENTATION_PASS_TYPES_DEBUGTYPES_H

#include "llvm/BinaryFormat/Dwarf.h"
#include "llvm/IR/DebugInfoMetadata.h"

#include <string>

namespace heapprof::types {

// A null type is `void`, or unknown. Every function here accepts one.

/// \p T without typedefs and qualifiers.
const llvm::DIType *canonical(const llvm::DIType *T);

/// Returns the size in bytes, or 0 if \p T is incomplete.
uint64_t sizeOf(const llvm::DIType *T);

/// \p T as a structure, class or union, if it is one.
const llvm::DICompositeType *asRecord(const llvm::DIType *T);
const llvm::DICompositeType *asArray(const llvm::DIType *T);

/// \p T as a pointer or a reference, if it is one.
const llvm::DIDerivedType *asPointer(const llvm::DIType *T);
const llvm::DIType *pointeeOf(const llvm::DIType *T);

/// The bases and non-static data members of \p T.
llvm::SmallVector<const llvm::DIDerivedType *> partsOf(const llvm::DIType *T);

/// Whether \p Scope belongs to the C++ library.
bool isInStandardLibrary(const llvm::DIScope *Scope);

/// The name of a record, without scopes and template arguments.
llvm::StringRef templateNameOf(const llvm::DIType *T);

/// \p T as a programmer would write it.
std::string spell(const llvm::DIType *T);

/// Like spell, but resolves the typedefs that are not a type's only name.
std::string spellCanonical(const llvm::DIType *T);

} // namespace heapprof::types

#endif // HEAPPROF_INSTRUMENTATION_PASS_TYPES_DEBUGTYPES_H
