//===- Printer.h - The look of text reports ---------------------*- C++ -*-===//

#ifndef HEAPPROF_TOOLS_PROFDATA_HEAP_TEXT_PRINTER_H
#define HEAPPROF_TOOLS_PROFDATA_HEAP_TEXT_PRINTER_H

#include "profile/analysis/View.h"
#include "llvm/ADT/Twine.h"
#include "llvm/Support/raw_ostream.h"
#include <string>

namespace heapprof {

/// Prints the lines of a report. Text that it is given must be escaped already;
/// see escapeForTerminal.
class Printer {
public:
  static constexpr size_t Width = 100;
  static constexpr size_t LabelWidth = 12;
  /// The room for a call at the end of a row of figures. That overruns the
  /// page, where a name would otherwise be cut too short to be recognized.
  static constexpr size_t RoomInTable = 2 * Width;

  enum class Style : uint8_t { Plain, Strong, Faint, Place, Hot, Cold, Alert };

  explicit Printer(llvm::raw_ostream &OS) : OS(OS) {}

  /// \p Text in colour, if the stream has colours enabled.
  std::string paint(Style How, const llvm::Twine &Text) const;

  void line(const llvm::Twine &Text = "") { OS << Text << '\n'; }
  void heading(const llvm::Twine &Text);
  /// Begins the entry of a ranked list at \p Index, with \p Lead in bold.
  void entry(size_t Index, const llvm::Twine &Lead,
             const llvm::Twine &Rest = "");
  void row(llvm::StringRef Label, const llvm::Twine &Text,
           Style OfLabel = Style::Faint);
  /// Prints \p Text over as many rows as it needs, broken between words.
  void paragraph(llvm::StringRef Label, llvm::StringRef Text,
                 Style OfLabel = Style::Faint);
  /// Aligns the columns to the right, except the last. The first row is the
  /// header.
  void table(llvm::ArrayRef<std::vector<std::string>> Rows);

  /// \p Name and then \p Where, in at most \p Room columns if that leaves
  /// enough of the name.
  std::string call(llvm::StringRef Name, llvm::StringRef Where,
                   size_t Room = Width - LabelWidth) const;
  /// The short name and the line of a call, or a note that \p Id is RootNode.
  std::string call(const View &V, NodeId Id,
                   size_t Room = Width - LabelWidth) const;

private:
  llvm::raw_ostream &OS;
};

/// "file.c:12", or "+0x1f in module". Escaped, and empty if the name says it
/// all.
std::string describePlace(const Profile &P, const Frame &F,
                          bool WithPath = false, bool WithColumn = false);

} // namespace heapprof

#endif // HEAPPROF_TOOLS_PROFDATA_HEAP_TEXT_PRINTER_H
