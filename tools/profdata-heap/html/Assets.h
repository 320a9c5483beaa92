//===- Assets.h - The files of page/, embedded by the build -----*- C++ -*-===//

#ifndef HEAPPROF_TOOLS_PROFDATA_HEAP_HTML_ASSETS_H
#define HEAPPROF_TOOLS_PROFDATA_HEAP_HTML_ASSETS_H

namespace heapprof::html {

extern const char *const PageBody;
extern const char *const PageStyle;
extern const char *const PageScript;

} // namespace heapprof::html

#endif // HEAPPROF_TOOLS_PROFDATA_HEAP_HTML_ASSETS_H
