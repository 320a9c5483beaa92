//===- OutputPath.cpp - Where a profile goes ------------------------------===//

#include "runtime/output/OutputPath.h"

namespace heapprof::rt {

void appendExpanded(PathText &Path, std::string_view Pattern,
                    const PathFields &Fields) {
  for (size_t Index = 0; Index < Pattern.size(); ++Index) {
    if (Pattern[Index] != '%' || Index + 1 == Pattern.size()) {
      Path.append(Pattern[Index]);
      continue;
    }
    switch (const char Letter = Pattern[++Index]) {
    case 'e':
      Path.append(Fields.Program);
      break;
    case 'h':
      Path.append(Fields.Host);
      break;
    case 'n':
      Path.append(Fields.DumpNumber);
      break;
    case 'p':
      Path.append(Fields.Pid);
      break;
    case 'r':
      Path.append(Fields.Rank.value_or(0));
      break;
    case 't':
      Path.append(Fields.Time);
      break;
    case '%':
      Path.append('%');
      break;
    default:
      Path.append('%', Letter);
    }
  }
}

std::optional<char> findSequence(std::string_view Pattern,
                                 std::string_view Letters, bool Among) {
  for (size_t Index = 0; Index + 1 < Pattern.size(); ++Index) {
    if (Pattern[Index] != '%')
      continue;
    const char Letter = Pattern[++Index];
    if ((Letters.find(Letter) != std::string_view::npos) == Among)
      return Letter;
  }
  return std::nullopt;
}

void numberPath(PathText &Out, std::string_view Path, uint64_t Number) {
  constexpr std::string_view Extension = ".heapraw";
  const bool HasExtension = Path.ends_with(Extension);
  Path.remove_suffix(HasExtension ? Extension.size() : 0);
  Out.assign(Path, '.', Number, HasExtension ? Extension : "");
}

} // namespace heapprof::rt
