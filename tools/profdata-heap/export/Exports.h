//===- Exports.h - The formats of `export` ----------------------*- C++ -*-===//
//
// Each format has a check, which says why it cannot take a profile, and a
// writer, which may be called once the check has passed. Those that have no
// choice of cost ignore it.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_TOOLS_PROFDATA_HEAP_EXPORT_EXPORTS_H
#define HEAPPROF_TOOLS_PROFDATA_HEAP_EXPORT_EXPORTS_H

#include "profile/analysis/Cost.h"
#include "profile/analysis/View.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/raw_ostream.h"

namespace heapprof {

/// A gzipped profile.proto with every cost that adds up. \p By is the default.
llvm::Error checkPprof(const View &V, const Cost &By);
void writePprof(llvm::raw_ostream &OS, const View &V, const Cost &By);

/// Lines of "main;parse;grow 4096", for flame graph tools.
llvm::Error checkFolded(const View &V, const Cost &By);
void writeFolded(llvm::raw_ostream &OS, const View &V, const Cost &By);

/// The JSON that Valgrind's dh_view.html loads.
llvm::Error checkDhat(const View &V, const Cost &);
void writeDhat(llvm::raw_ostream &OS, const View &V, const Cost &);

/// Valgrind's Massif format, for ms_print and massif-visualizer.
llvm::Error checkMassif(const View &V, const Cost &);
void writeMassif(llvm::raw_ostream &OS, const View &V, const Cost &);

/// What `llvm-profdata merge` turns into a profile for stock clang's
/// -fmemory-profile-use.
llvm::Error checkMemProfYaml(const View &V, const Cost &);
void writeMemProfYaml(llvm::raw_ostream &OS, const View &V, const Cost &);

} // namespace heapprof

#endif // HEAPPROF_TOOLS_PROFDATA_HEAP_EXPORT_EXPORTS_H
