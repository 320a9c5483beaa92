//===- Suppressions.cpp - Leaks that the user accepts ---------------------===//

#include "profile/analysis/Suppressions.h"
#include "profile/io/TextFile.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace heapprof;

Error Suppressions::addLine(StringRef Line) {
  for (StringRef Comment : {" #", "\t#"})
    Line = Line.split(Comment).first;
  Line = Line.trim();
  if (Line.empty() || Line.starts_with("#"))
    return Error::success();
  const auto [Kind, Pattern] = Line.split(':');
  if (!Kind.rtrim().equals_insensitive("leak") || Pattern.trim().empty())
    return createStringError("'" + Line + "' is not of the form leak:PATTERN");
  Patterns.emplace_back(Pattern.trim());
  return Error::success();
}

Error Suppressions::addFile(StringRef Path) {
  Expected<std::string> Text = readTextFile(Path);
  if (!Text)
    return createFileError(Path, Text.takeError());
  size_t Number = 0;
  for (StringRef Line : split(*Text, '\n')) {
    ++Number;
    if (Error E = addLine(Line))
      return createFileError(Path, Number, std::move(E));
  }
  return Error::success();
}

static bool matchesPattern(StringRef Pattern, StringRef Name) {
  bool AtStart = Pattern.consume_front("^");
  const bool AtEnd = Pattern.consume_back("$");
  for (;; AtStart = false) {
    const auto [Piece, Rest] = Pattern.split('*');
    const bool IsLast = Piece.size() == Pattern.size();
    if (IsLast && AtEnd)
      return AtStart ? Name == Piece : Name.ends_with(Piece);
    const size_t Position = Name.find(Piece);
    if (Position == StringRef::npos || (AtStart && Position != 0))
      return false;
    if (IsLast)
      return true;
    Name = Name.drop_front(Position + Piece.size());
    Pattern = Rest;
  }
}

bool Suppressions::matches(StringRef Name) const {
  return !Name.empty() && any_of(Patterns, [&](StringRef Pattern) {
    return matchesPattern(Pattern, Name);
  });
}
