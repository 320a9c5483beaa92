//===- Page.h - A web page around a block of JSON ---------------*- C++ -*-===//
//
// A page is the files of page/ and a block of JSON, which page/data.js
// describes. Large tables are stored by column, which is smaller and parses
// faster than an object for each row.
//
// Nothing from a profile ever becomes markup, and the page's policy lets no
// other script run and nothing load.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_TOOLS_PROFDATA_HEAP_HTML_PAGE_H
#define HEAPPROF_TOOLS_PROFDATA_HEAP_HTML_PAGE_H

#include "profile/analysis/Cost.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/JSON.h"

namespace heapprof::html {

/// How many contexts a page lists, unless --top says otherwise.
constexpr size_t DefaultContexts = 100000;

/// \p WriteData writes the attributes of the object that \p Script reads.
void writePage(llvm::raw_ostream &OS, llvm::StringRef Script,
               llvm::function_ref<void(llvm::json::OStream &)> WriteData);

/// A cost as a page holds it: a double, or null.
llvm::json::Value number(std::optional<CostValue> Value);

/// The page's name of a cost. It knows `live` as `leaked`.
inline llvm::StringRef nameOnPage(const Cost &By) {
  return By.Name == "live" ? "leaked" : By.Name;
}

/// Writes an array of what \p Get returns for each of \p Items.
template <typename Table, typename Getter>
void writeColumn(llvm::json::OStream &J, llvm::StringRef Name,
                 const Table &Items, Getter Get) {
  J.attributeArray(Name, [&] {
    for (const auto &Item : Items)
      J.value(Get(Item));
  });
}

/// The same for texts that repeat: each once, and an index for each item.
template <typename Table, typename Getter>
void writeTextColumn(llvm::json::OStream &J, llvm::StringRef Name,
                     const Table &Items, Getter Get) {
  llvm::StringMap<size_t> Indices;
  std::vector<llvm::StringRef> Texts;
  J.attributeObject(Name, [&] {
    writeColumn(J, "indices", Items, [&](const auto &Item) {
      auto [It, IsNew] = Indices.try_emplace(Get(Item), Texts.size());
      if (IsNew)
        Texts.push_back(It->first());
      return It->second;
    });
    J.attribute("texts", llvm::json::Array(Texts));
  });
}

} // namespace heapprof::html

#endif // HEAPPROF_TOOLS_PROFDATA_HEAP_HTML_PAGE_H
