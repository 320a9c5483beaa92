//===- Page.cpp - A web page around a block of JSON -----------------------===//

#include "tools/profdata-heap/html/Page.h"
#include "tools/profdata-heap/html/Assets.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Base64.h"
#include "llvm/Support/SHA256.h"
#include <cmath>

using namespace llvm;
using namespace heapprof;
using namespace heapprof::html;

json::Value html::number(std::optional<CostValue> Value) {
  if (!Value)
    return nullptr;
  // Whole numbers print shorter as integers.
  if (*Value < 0x1p63 && *Value == std::floor(*Value))
    return static_cast<int64_t>(*Value);
  return static_cast<double>(*Value);
}

/// The source expression of a content security policy that allows \p Text.
static std::string allow(StringRef Text) {
  return "'sha256-" + encodeBase64(SHA256::hash(arrayRefFromStringRef(Text))) +
         "'";
}

void html::writePage(raw_ostream &OS, StringRef Script,
                     function_ref<void(json::OStream &)> WriteData) {
  std::string Data;
  raw_string_ostream DataStream(Data);
  json::OStream J(DataStream);
  J.object([&] { WriteData(J); });

  OS << R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; )"
     << "base-uri 'none'; form-action 'none'; style-src " << allow(PageStyle)
     << "; script-src " << allow(Script) << "\">\n"
     << "<title>Heap profile</title>\n"
     << "<style>" << PageStyle << "</style>\n</head>\n<body>\n"
     << PageBody << R"(<script type="application/json" id="data">)";
  // Without a '<', no name can end the element or open a comment.
  interleave(split(Data, '<'), OS, "\\u003c");
  OS << "</script>\n<script type=\"module\">" << Script
     << "</script>\n</body>\n</html>\n";
}
