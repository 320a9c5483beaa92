//===- Assets.h - The files of page/, embedded by the build -----*- C++ -*-===//

#ifndef HEAPPROF_TOOLS_PROFDATA_HEAP_HTML_ASSETS_H
#define HEAPPROF_TOOLS_PROFDATA_HEAP_HTML_ASSETS_H

namespace heapprof::html {

extern const char *const PageBody;
extern const char *const PageStyle;
/// The scripts of a profile's page, of a comparison's, and of an SVG image.
extern const char *const ProfileScript;
extern const char *const ComparisonScript;
extern const char *const ImageScript;

} // namespace heapprof::html

#endif // HEAPPROF_TOOLS_PROFDATA_HEAP_HTML_ASSETS_H
