//===- Json.h - What all JSON outputs share ---------------------*- C++ -*-===//

#ifndef HEAPPROF_TOOLS_PROFDATA_HEAP_DATA_JSON_H
#define HEAPPROF_TOOLS_PROFDATA_HEAP_DATA_JSON_H

#include "profile/analysis/Groups.h"
#include "profile/analysis/UsageSummary.h"
#include "profile/analysis/View.h"
#include "llvm/Support/JSON.h"
#include <array>

namespace heapprof {

constexpr int JsonSchemaVersion = 1;

/// Null for the empty string, which stands for an unknown one. Bytes that are
/// not UTF-8 become U+FFFD.
llvm::json::Value textOrNull(llvm::StringRef Text);

/// Writes an attribute of any width, since json::Value has only 64 bits.
void writeInteger(llvm::json::OStream &J, llvm::StringRef Key,
                  std::optional<UInt128> Value);

/// Writes the attributes of `totals` into the current object.
void writeTotals(llvm::json::OStream &J, const Totals &Sum);
/// Writes an attribute for each kind of leak into the current object.
void writeLiveBlocks(llvm::json::OStream &J, const View &V);
/// Writes what the contexts that are grouped with one of \p Site share.
void writeGroupKey(llvm::json::OStream &J, const View &V, NodeId Site,
                   Grouping By);

/// Writes the attributes of a process that say where its memory is, and when.
void writeSurvey(llvm::json::OStream &J, const Run &R);
/// Writes null unless \p IsKnown.
void writeLevels(llvm::json::OStream &J, llvm::StringRef Key,
                 llvm::ArrayRef<Level> Levels, bool IsKnown);

/// Writes the attribute `caveats`, with each that any of \p Views has. They may
/// be null.
void writeCaveats(llvm::json::OStream &J, llvm::ArrayRef<const View *> Views);

/// Writes an object on a single line.
inline void
writeCompact(llvm::json::OStream &J,
             llvm::function_ref<void(llvm::json::OStream &)> Attributes) {
  J.rawValue([&](llvm::raw_ostream &OS) {
    llvm::json::OStream Line(OS);
    Line.object([&] { Attributes(Line); });
  });
}

/// Writes the byte counts and their coverage into the current object.
void writeUsageSummary(llvm::json::OStream &J, const UsageSummary &Sum);
/// Writes the attribute `detail`.
void writeDetail(llvm::json::OStream &J, const Figures &F);

/// Renders each frame of a profile once.
class JsonFrames {
public:
  explicit JsonFrames(const View &V) : V(V), Texts(V.profile().Frames.size()) {}

  /// One frame, or null for RootNode.
  void writeFrame(llvm::json::OStream &J, llvm::StringRef Key, NodeId Id);
  /// The attribute `stack`, and those that say what it lacks.
  void writeStack(llvm::json::OStream &J, const Context &C);

private:
  llvm::StringRef render(const Node &N);

  const View &V;
  /// The JSON of each frame: first when it is not inlined, then when it is.
  std::vector<std::array<std::string, 2>> Texts;
};

} // namespace heapprof

#endif // HEAPPROF_TOOLS_PROFDATA_HEAP_DATA_JSON_H
