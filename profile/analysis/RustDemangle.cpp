//===- RustDemangle.cpp - Demangle the names of Rust ----------------------===//
//
// LLVM takes a legacy name for C++, and leaves its escapes and its hash. It
// knows v0 names, but follows their back references without a limit, so they
// are first walked on a budget.
//
//===----------------------------------------------------------------------===//

#include "profile/analysis/Demangle.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Demangle/Demangle.h"

using namespace llvm;

static char unescape(StringRef Code) {
  if (unsigned Value = 0; Code.consume_front("u"))
    return Code.getAsInteger(16, Value) || Value > 127
               ? '\0'
               : static_cast<char>(Value);
  return StringSwitch<char>(Code)
      .Case("LT", '<')
      .Case("GT", '>')
      .Case("LP", '(')
      .Case("RP", ')')
      .Case("RF", '&')
      .Case("BP", '*')
      .Case("SP", '@')
      .Case("C", ',')
      .Default('\0');
}

static void appendUnescaped(StringRef Part, std::string &Out) {
  if (Part.starts_with("_$"))
    Part = Part.drop_front();
  while (!Part.empty()) {
    const size_t End = Part[0] == '$' ? Part.find('$', 1) : StringRef::npos;
    if (const char C =
            End == StringRef::npos ? '\0' : unescape(Part.slice(1, End))) {
      Out += C;
      Part = Part.drop_front(End + 1);
    } else if (Part.consume_front("..")) {
      Out += "::";
    } else {
      Out += Part[0];
      Part = Part.drop_front();
    }
  }
}

/// \p Rest follows "_ZN". The last part of the name is a hash.
static std::optional<std::string> demangleLegacy(StringRef Rest) {
  SmallVector<StringRef> Parts;
  for (size_t Size = 0; !Rest.consumeInteger(10, Size);
       Rest = Rest.substr(Size))
    Parts.push_back(Rest.take_front(Size));
  if (Rest != "E" || Parts.size() < 2)
    return std::nullopt;
  if (StringRef Hash = Parts.pop_back_val(); !Hash.consume_front("h") ||
                                             Hash.size() != 16 ||
                                             !all_of(Hash, isHexDigit))
    return std::nullopt;
  std::string Name;
  interleave(
      Parts, [&](StringRef Part) { appendUnescaped(Part, Name); },
      [&] { Name += "::"; });
  return Name;
}

namespace {

/// Skips over the grammar of v0 names.
class V0Walker {
public:
  /// \p Name follows "_R".
  explicit V0Walker(StringRef Name) : Name(Name), Rest(Name) {}

  bool isWithinBudget() { return walk("t"); }

private:
  /// Each letter of \p Shape stands for a part; see walkPart.
  bool walk(StringRef Shape) {
    constexpr unsigned MaxDepth = 300;
    const bool Done = ++Depth <= MaxDepth && all_of(Shape, [&](char Part) {
      return spend(1) && walkPart(Part);
    });
    --Depth;
    return Done;
  }

  bool walkPart(char Part) {
    switch (Part) {
    case 't':
      return walkType();
    case 'k': // A constant.
      if (Rest.consume_front("B"))
        return follow("k");
      return Rest.consume_front("p") || number();
    case 'i':
      return identifier();
    case 'n': // A namespace.
      return take() != '\0';
    case 'a': // An ABI.
      Rest.consume_front("U");
      return !Rest.consume_front("K") || Rest.consume_front("C") ||
             identifier();
    case '*':
      return walkList("t");
    case '+':
      return walkList("tb");
    case 'b': // The associated types of a trait.
      while (Rest.consume_front("p"))
        if (!walk("it"))
          return false;
      return true;
    case 'G': // Each of the lifetimes that it binds is printed.
      return !Rest.consume_front("G") || spend(number().value_or(UINT64_MAX));
    default: // A disambiguator or a lifetime, if there is one.
      return !Rest.consume_front(StringRef(&Part, 1)) || number();
    }
  }

  /// A type, a path or a generic argument.
  bool walkType() {
    const char Tag = take();
    if (Tag == 'B')
      return follow("t");
    if (Tag == 'L')
      return number().has_value();
    const StringRef Shape = StringSwitch<StringRef>(StringRef(&Tag, 1))
                                .Case("C", "si")
                                .Case("N", "ntsi")
                                .Case("M", "stt")
                                .Case("X", "sttt")
                                .Case("Y", "tt")
                                .Case("I", "t*")
                                .Case("K", "k")
                                .Case("A", "tk")
                                .Case("S", "t")
                                .Case("P", "t")
                                .Case("O", "t")
                                .Case("R", "Lt")
                                .Case("Q", "Lt")
                                .Case("T", "*")
                                .Case("F", "Ga*t")
                                .Case("D", "G+L")
                                .Default("");
    return Shape.empty() ? isLower(Tag) : walk(Shape);
  }

  bool walkList(StringRef Shape) {
    while (!Rest.consume_front("E"))
      if (!walk(Shape))
        return false;
    return true;
  }

  bool follow(StringRef Shape) {
    const std::optional<uint64_t> Target = number();
    if (!Target)
      return false;
    const StringRef After = std::exchange(Rest, Name.substr(*Target));
    const bool Done = walk(Shape);
    Rest = After;
    return Done;
  }

  bool identifier() {
    Rest.consume_front("u");
    size_t Size = 0;
    if (!Rest.consume_front("0") && Rest.consumeInteger(10, Size))
      return false;
    Rest.consume_front("_");
    Rest = Rest.substr(Size);
    return spend(Size);
  }

  std::optional<uint64_t> number() {
    constexpr StringLiteral Digits =
        "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
    const StringRef Text = Rest.take_while(isAlnum);
    Rest = Rest.drop_front(Text.size());
    if (!Rest.consume_front("_") || !spend(Text.size()))
      return std::nullopt;
    uint64_t Value = 0;
    for (char Digit : Text)
      Value = (Value * Digits.size()) + Digits.find(Digit);
    return Text.empty() ? 0 : Value + 1;
  }

  char take() {
    const char First = Rest.empty() ? '\0' : Rest[0];
    Rest = Rest.substr(1);
    return First;
  }

  bool spend(uint64_t Cost) {
    Budget -= std::min(Cost, Budget);
    return Budget != 0;
  }

  StringRef Name;
  StringRef Rest;
  uint64_t Budget = uint64_t{256} << 10;
  unsigned Depth = 0;
};

} // namespace

std::optional<std::string> heapprof::demangleRust(StringRef Name) {
  constexpr size_t MaxMangledSize = size_t{16} << 10;
  // ThinLTO adds this to the names that it exports.
  Name = Name.split(".llvm.").first;
  if (Name.size() > MaxMangledSize)
    return std::nullopt;
  if (Name.consume_front("_ZN"))
    return demangleLegacy(Name);
  std::string Demangled;
  if (Name.starts_with("_R") && V0Walker(Name.drop_front(2)).isWithinBudget() &&
      nonMicrosoftDemangle(Name, Demangled))
    return Demangled;
  return std::nullopt;
}
