//===- MemProfYaml.h - Export for LLVM's MemProf ----------------*- C++ -*-===//

#ifndef HEAPPROF_TOOLS_PROFDATA_HEAP_EXPORT_MEMPROFYAML_H
#define HEAPPROF_TOOLS_PROFDATA_HEAP_EXPORT_MEMPROFYAML_H

#include "profile/Profile.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/raw_ostream.h"

namespace heapprof {

/// Says why writeMemProfYaml cannot take \p P, if it cannot.
llvm::Error checkExportableAsMemProf(const Profile &P);

/// Writes what `llvm-profdata merge` turns into a profile for stock clang's
/// -fmemory-profile-use.
void writeMemProfYaml(llvm::raw_ostream &OS, const Profile &P);

} // namespace heapprof

#endif // HEAPPROF_TOOLS_PROFDATA_HEAP_EXPORT_MEMPROFYAML_H
