//===- Names.cpp - Functions and files for display ------------------------===//

#include "profile/analysis/Names.h"
#include "profile/analysis/Demangle.h"
#include "profile/model/KnownCode.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/Unicode.h"

using namespace llvm;
using namespace heapprof;

static std::string describeAddress(const Profile &P, const Frame &F) {
  StringRef Module = P.string(F.Module);
  if (F.File != NoString)
    return "(unnamed function)";
  return (Module + (Module.empty() ? "0x" : "+0x") +
          utohexstr(F.Offset, /*LowerCase=*/true))
      .str();
}

std::string heapprof::fullFunctionName(const Profile &P, const Frame &F) {
  if (F.Function == NoString)
    return describeAddress(P, F);
  return demangleFunction(P.string(F.Function), /*WithParameters=*/true);
}

static bool startsWithAny(StringRef Text, ArrayRef<StringRef> Prefixes) {
  return any_of(Prefixes,
                [&](StringRef Prefix) { return Text.starts_with(Prefix); });
}

/// The length of the first token of \p Name, which is a word, one character, or
/// an operator's name whose brackets open and close nothing.
static size_t tokenSize(StringRef Name) {
  StringRef Word =
      Name.take_while([](char C) { return isAlnum(C) || C == '_'; });
  // The arrow in a Rust function type.
  if (Name.starts_with(" -> "))
    return 4;
  if (Word != "operator")
    return std::max<size_t>(Word.size(), 1);
  StringRef Rest = Name.drop_front(Word.size());
  // "operator<<int>" is operator< with a template argument.
  if (Rest.size() > 2 && Rest.starts_with("<<") &&
      !StringRef("<(=[").contains(Rest[2]))
    return Word.size() + 1;
  for (StringRef Symbol :
       {"()", "[]", " new[]", " delete[]", "<=>", "<<", ">>", "->", "<", ">"})
    if (Rest.starts_with(Symbol))
      return Word.size() + Symbol.size();
  return Word.size();
}

/// Drops all that is in brackets of any kind: template arguments, the
/// parameters of enclosing functions, and ABI tags.
static std::string dropBrackets(StringRef Name) {
  std::string Result;
  SmallVector<char> Open;
  while (!Name.empty()) {
    StringRef Token = Name.take_front(tokenSize(Name));
    Name = Name.drop_front(Token.size());
    // Within parentheses, angle brackets may be comparisons.
    bool InParentheses = !Open.empty() && Open.back() == ')';
    if (Token == "(")
      Open.push_back(')');
    else if (Token == "[")
      Open.push_back(']');
    else if (Token == "<" && !InParentheses)
      Open.push_back('>');
    else if (Open.empty())
      Result += Token;
    else if (Token.front() == Open.back())
      Open.pop_back();
  }
  return Result;
}

/// Inline namespaces, which the source never spells.
static bool isVersionNamespace(StringRef Scope) {
  return Scope == "__cxx11" || Scope == "__1" || Scope == "_V2" ||
         Scope.contains("_abi_v");
}

static bool isInRustLibrary(StringRef Path) {
  return startsWithAny(
      Path, {"alloc::", "core::", "std::", "hashbrown::", "__rustc::"});
}

/// Turns Rust's "<Type as Trait>::f" into "Type::f", or into "Trait::f" if that
/// says more.
static std::string dropQualifier(StringRef Name) {
  if (!Name.starts_with("<"))
    return Name.str();
  // Without its opening bracket, the closing one is left standing.
  const std::string Bare = dropBrackets(Name.drop_front());
  const auto [Qualifier, Rest] = StringRef(Bare).split('>');
  const auto [Spelled, Trait] = Qualifier.split(" as ");
  StringRef Type = Spelled.ltrim("&*");
  for (StringRef Word : {"mut ", "const ", "dyn "})
    Type.consume_front(Word);
  const bool PrefersTrait =
      !Trait.empty() && (!Type.contains("::") ||
                         (isInRustLibrary(Type) && !isInRustLibrary(Trait)));
  // Only core and alloc can give methods to a built-in type.
  if (Trait.empty() && !Type.contains("::"))
    return ("core::" + Type + Rest).str();
  return ((PrefersTrait ? Trait : Type) + Rest).str();
}

std::string heapprof::shortFunctionName(const Profile &P, const Frame &F) {
  if (F.Function == NoString)
    return describeAddress(P, F);
  const StringRef Mangled = P.string(F.Function);
  const std::optional<std::string> Rust = demangleRust(Mangled);
  std::string Name = Rust ? dropQualifier(*Rust)
                          : demangleFunction(Mangled, /*WithParameters=*/false);
  std::string Bare = dropBrackets(Name);
  SmallVector<StringRef> Scopes;
  for (StringRef Scope : split(Bare, "::")) {
    Scope.consume_back(" const");
    bool InLambda = !Scopes.empty() && Scopes.back() == "(lambda)";
    if (Scope.starts_with("$_") || Scope.starts_with("'lambda"))
      Scopes.push_back("(lambda)");
    else if (!Scope.empty() && !isVersionNamespace(Scope) &&
             !(InLambda && Scope == "operator()"))
      Scopes.push_back(Scope);
  }
  return Scopes.empty() ? Name : join(Scopes, "::");
}

bool heapprof::isLibraryFrame(const Profile &P, const Frame &F) {
  StringRef File = P.string(F.File);
  if (startsWithAny(File, {"/usr/include/", "/rustc/", "/rust/deps/",
                           "/usr/src/rustc-"}) ||
      File.contains("/include/c++/") || File.contains("/rustlib/src/") ||
      isSystemLibrary(P.string(F.Module)))
    return true;
  // With a file elsewhere, a function in std is the user's specialization.
  if (!File.empty())
    return false;
  const std::string Name = shortFunctionName(P, F);
  return startsWithAny(Name, {"std::", "__gnu_cxx::", "__cxa_", "__libc_",
                              "_IO_", "__rust_", "__rdl_"}) ||
         (isInRustLibrary(Name) && demangleRust(P.string(F.Function)));
}

std::string heapprof::escapeForTerminal(StringRef Text) {
  std::string Result;
  while (!Text.empty()) {
    const UTF8 *Next = Text.bytes_begin();
    UTF32 CodePoint = 0;
    if (convertUTF8Sequence(&Next, Text.bytes_end(), &CodePoint,
                            strictConversion) == conversionOK &&
        sys::unicode::isPrintable(static_cast<int>(CodePoint))) {
      Result.append(Text.bytes_begin(), Next);
      Text = Text.drop_front(Next - Text.bytes_begin());
    } else {
      Result += "\\x" + toHex(Text.take_front(), /*LowerCase=*/true);
      Text = Text.drop_front();
    }
  }
  return Result;
}
