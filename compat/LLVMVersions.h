//===- LLVMVersions.h - What differs from LLVM 19 to 22 ---------*- C++ -*-===//
//
// No other file tests LLVM's version. Where one way of writing something works
// with all versions, the code uses that instead.
//
// The functions are templates so that this header need not include LLVM's.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_COMPAT_LLVMVERSIONS_H
#define HEAPPROF_COMPAT_LLVMVERSIONS_H

#include "llvm/Config/llvm-config.h"

#if LLVM_VERSION_MAJOR >= 22
#define HEAPPROF_PASS_PLUGIN_H "llvm/Plugins/PassPlugin.h"
#define HEAPPROF_CLANG_OPTIONS_H "clang/Options/Options.h"
#define HEAPPROF_CLANG_OPTIONS_NAMESPACE clang
#else
#define HEAPPROF_PASS_PLUGIN_H "llvm/Passes/PassPlugin.h"
#define HEAPPROF_CLANG_OPTIONS_H "clang/Driver/Options.h"
#define HEAPPROF_CLANG_OPTIONS_NAMESPACE clang::driver
#endif

namespace heapprof::compat {

// The driver asks these of the Clang that it is about to run.

/// Whether -fsanitize=alloc-token exists, which tells what a `sizeof` named.
constexpr bool hasAllocTokens(unsigned Version) { return Version >= 22; }

/// Whether -fpass-plugin loads a plugin in time for its -mllvm options.
constexpr bool loadsPassPluginsEarly(unsigned Version) { return Version >= 22; }

/// Whether the pipeline tells a plugin that link-time optimization will follow.
constexpr bool reportsLTOPhase(unsigned Version) { return Version >= 20; }

// The rest are for the LLVM that this is compiled with.

/// How many operands lie between the pointer and the mask of a masked load,
/// store, gather or scatter. Before LLVM 22, the alignment is one.
constexpr unsigned OperandsBeforeMask = LLVM_VERSION_MAJOR >= 22 ? 0 : 1;

/// Makes a SCEVExpander that need not preserve LCSSA.
template <typename Expander, typename Evolution>
Expander makeExpander(Evolution &SE, const char *Name) {
#if LLVM_VERSION_MAJOR >= 22
  return Expander(SE, Name, /*PreserveLCSSA=*/false);
#else
  return Expander(SE, SE.getDataLayout(), Name, /*PreserveLCSSA=*/false);
#endif
}

/// An older LLVM does not tell `errno` apart from other memory.
template <typename Effects> Effects withoutErrno(Effects All) {
#if LLVM_VERSION_MAJOR >= 21
  return All.getWithoutLoc(Effects::Location::ErrnoMem);
#else
  return All;
#endif
}

/// Undoes -fsanitize=alloc-token for a function.
template <typename Function>
void dropAllocTokenAttribute([[maybe_unused]] Function &F) {
#if LLVM_VERSION_MAJOR >= 22
  F.removeFnAttr(decltype(F.getFnAttribute(""))::SanitizeAllocToken);
#endif
}

} // namespace heapprof::compat

#endif // HEAPPROF_COMPAT_LLVMVERSIONS_H
