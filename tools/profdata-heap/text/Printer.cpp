//===- Printer.cpp - The look of text reports -----------------------------===//

#include "tools/profdata-heap/text/Printer.h"
#include "profile/analysis/Names.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace heapprof;

std::string Printer::paint(Style How, const Twine &Text) const {
  if (How == Style::Plain || !OS.colors_enabled())
    return Text.str();
  constexpr StringLiteral Codes[] = {"", "1", "2", "36", "31", "34", "1;33"};
  return ("\x1b[" + Codes[static_cast<size_t>(How)] + "m" + Text + "\x1b[0m")
      .str();
}

void Printer::heading(const Twine &Text) {
  line();
  line(paint(Style::Strong, Text));
}

void Printer::entry(size_t Index, const Twine &Lead, const Twine &Rest) {
  line();
  line(paint(Style::Strong, "#" + Twine(Index + 1) + "  " + Lead) + Rest);
}

void Printer::row(StringRef Label, const Twine &Text, Style OfLabel) {
  OS.indent(LabelWidth - 2 - std::min(Label.size(), LabelWidth - 2));
  line(paint(OfLabel, Label) + "  " + Text);
}

/// Cuts the middle out of \p Name to fit \p Room bytes. Its end says the most.
static std::string elide(StringRef Name, size_t Room) {
  if (Name.size() <= Room)
    return Name.str();
  auto ContinuesCharacter = [](char Byte) { return (Byte & 0xc0) == 0x80; };
  size_t Front = Room / 3;
  while (Front != 0 && ContinuesCharacter(Name[Front]))
    --Front;
  return (Name.take_front(Front) + "..." +
          Name.take_back(Room - Front - 3).drop_while(ContinuesCharacter))
      .str();
}

void Printer::paragraph(StringRef Label, StringRef Text, Style OfLabel) {
  constexpr size_t Room = Width - LabelWidth;
  while (!Text.empty()) {
    size_t End = Text.size() <= Room ? Text.size() : Text.rfind(' ', Room + 1);
    if (End == StringRef::npos)
      End = std::min(Text.find(' '), Text.size());
    row(std::exchange(Label, ""), elide(Text.take_front(End), Room), OfLabel);
    Text = Text.drop_front(End).ltrim(' ');
  }
}

void Printer::table(ArrayRef<std::vector<std::string>> Rows) {
  std::vector<size_t> Widths(Rows.front().size() - 1);
  for (const std::vector<std::string> &Cells : Rows)
    for (auto [Most, Cell] : zip_first(Widths, Cells))
      Most = std::max(Most, Cell.size());
  Style How = Style::Faint;
  for (const std::vector<std::string> &Cells : Rows) {
    std::string Text;
    for (auto [Most, Cell] : zip_first(Widths, Cells))
      Text += std::string(2 + Most - Cell.size(), ' ') + Cell;
    line(paint(std::exchange(How, Style::Plain),
               StringRef(Text + "  " + Cells.back()).rtrim(' ')));
  }
}

std::string Printer::call(StringRef Name, StringRef Where, size_t Room) const {
  // A long file name overruns the page sooner than it cuts a name below this.
  constexpr size_t MinNameWidth = 30;
  const size_t Taken = Where.empty() ? 0 : Where.size() + 2;
  std::string Text = elide(Name, std::max(Room, Taken + MinNameWidth) - Taken);
  return Where.empty() ? Text : Text + "  " + paint(Style::Place, Where);
}

std::string Printer::call(const View &V, NodeId Id, size_t Room) const {
  if (Id == RootNode)
    return "(unknown stack)";
  const Node &N = V.profile().Nodes[Id];
  return call(escapeForTerminal(V.frames().shortName(N.Callee)),
              describePlace(V.profile(), V.profile().frame(N)), Room);
}

std::string heapprof::describePlace(const Profile &P, const Frame &F,
                                    bool WithPath, bool WithColumn) {
  if (F.File == NoString) {
    if (F.Function == NoString)
      return "";
    return escapeForTerminal("+0x" + utohexstr(F.Offset, /*LowerCase=*/true) +
                             " in " + P.string(F.Module).str());
  }
  StringRef Path = P.string(F.File);
  std::string Text =
      escapeForTerminal(WithPath ? Path : sys::path::filename(Path));
  if (F.Line != 0)
    Text += ":" + std::to_string(F.Line);
  if (F.Column != 0 && WithColumn)
    Text += ":" + std::to_string(F.Column);
  return Text;
}
