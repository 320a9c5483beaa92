//===- PageData.h - The contexts of a profile's page ------------*- C++ -*-===//

#ifndef HEAPPROF_TOOLS_PROFDATA_HEAP_HTML_PAGEDATA_H
#define HEAPPROF_TOOLS_PROFDATA_HEAP_HTML_PAGEDATA_H

#include "profile/analysis/View.h"
#include "llvm/Support/JSON.h"

namespace heapprof::html {

/// Returns printable text such as "app" or "client, server".
std::string describePrograms(const Profile &P);

/// Writes the attributes `costs`, `contexts`, `nodes`, `frames`, `functions`
/// and `files` into the current object. \p Rows are the contexts to include,
/// the most important first.
void writeContextTables(llvm::json::OStream &J, const View &V,
                        llvm::ArrayRef<const Context *> Rows, bool WithSource);

/// Writes the attribute `detail`, for the same \p Rows.
void writeUsages(llvm::json::OStream &J, const View &V,
                 llvm::ArrayRef<const Context *> Rows);

} // namespace heapprof::html

#endif // HEAPPROF_TOOLS_PROFDATA_HEAP_HTML_PAGEDATA_H
