//===- Embedding.h - Names and source lines for a page ----------*- C++ -*-===//

#ifndef HEAPPROF_TOOLS_PROFDATA_HEAP_HTML_EMBEDDING_H
#define HEAPPROF_TOOLS_PROFDATA_HEAP_HTML_EMBEDDING_H

#include "profile/model/Profile.h"
#include "llvm/ADT/ArrayRef.h"
#include <map>
#include <string>
#include <tuple>

namespace heapprof::html {

/// \p Text as valid UTF-8 without control characters, cut to about \p MaxBytes.
/// Markup is not escaped.
std::string printable(llvm::StringRef Text, size_t MaxBytes = 2000);

/// Equal for the frames that share a box in a flame graph.
using FunctionKey = std::tuple<StringId, StringId, uint64_t>;
FunctionKey functionOf(const Frame &F);

/// Printable text by line number.
using SourceLines = std::map<uint32_t, std::string>;

/// By file, the lines around the first few thousand of \p Calls.
///
/// A profile can name any path, and a report gets passed on. So this reads only
/// regular files of bounded size that, once links are resolved, are named like
/// C or C++ source. It leaves out the others silently.
std::map<StringId, SourceLines> readSources(const Profile &P,
                                            llvm::ArrayRef<FrameId> Calls);

} // namespace heapprof::html

#endif // HEAPPROF_TOOLS_PROFDATA_HEAP_HTML_EMBEDDING_H
