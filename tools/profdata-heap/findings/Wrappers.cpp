//===- Wrappers.cpp - Functions that allocate for their callers -----------===//

#include "tools/profdata-heap/findings/Wrappers.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace heapprof;
using namespace heapprof::findings;

/// A wrapper allocates within this many lines of its start, which is a screen.
constexpr uint32_t MaxLinesOfWrapper = 24;
/// The same for one whose name does not say that it makes a string.
constexpr uint32_t MaxLinesOfForwarder = 2;

constexpr StringLiteral MakingVerbs[] = {
    "new",    "create", "make",    "copy",     "clone",  "concat", "push",
    "append", "grow",   "enlarge", "capacity", "expand", "resize", "reserve"};

namespace {

/// The parts of "ns::Class::method". A free function's Class is its namespace.
struct FunctionName {
  explicit FunctionName(StringRef Qualified) {
    const SmallVector<StringRef> Parts(split(Qualified, "::"));
    Method = Parts.back();
    if (Parts.size() > 1)
      Class = Parts[Parts.size() - 2];
  }
  bool isConstructor() const { return Class == Method; }

  StringRef Class;
  StringRef Method;
};

} // namespace

StringRef findings::copiedClass(const View &V, FrameId Id) {
  const StringRef Short = V.frames().shortName(Id);
  const FunctionName Name(Short);
  if (!Name.isConstructor() && Name.Method != "operator=")
    return {};
  // The full name is Type::Method(Type const&).
  StringRef Full = V.frames().fullName(Id);
  if (!Full.consume_back(" const&)"))
    return {};
  const auto [Type, Parameter] = Full.split(("::" + Name.Method + "(").str());
  return Type == Parameter ? Short.rsplit("::").first : StringRef();
}

/// "xmlNewString" has the words "xml", "new" and "string".
static SmallVector<std::string> wordsOf(StringRef Identifier) {
  const std::string Snake = convertToSnakeFromCamelCase(Identifier);
  return SmallVector<std::string>(split(Snake, '_'));
}

static bool meansString(StringRef Word) {
  return Word == "str" || Word == "string";
}

static bool hasMakingVerb(StringRef Method) {
  return any_of(MakingVerbs, [&](StringRef Verb) {
    return Method.contains_insensitive(Verb);
  });
}

/// Matches "xstrdup", "copyString" and "MyString::operator+=".
static bool isNamedForStrings(const FunctionName &Name) {
  const SmallVector<std::string> Words = wordsOf(Name.Method);
  if (any_of(Words, [](StringRef Word) {
        return Word.ends_with("dup") && Word != "dedup";
      }))
    return true;
  if (meansString(wordsOf(Name.Class).back()))
    return true;
  return any_of(Words, meansString) && hasMakingVerb(Name.Method);
}

static bool makesStandardString(StringRef Function) {
  return Function.starts_with("std::basic_string::") ||
         is_contained({"std::operator+", "std::to_string"}, Function);
}

Wrapping findings::classifyWrapper(const View &V, FrameId Call,
                                   FrameId Callee) {
  const Frame &F = V.profile().Frames[Call];
  const bool HasLines = F.FunctionLine != 0 && F.Line != 0;
  const uint32_t LinesIn = HasLines ? F.Line - F.FunctionLine : 0;
  if (LinesIn > MaxLinesOfWrapper)
    return Wrapping::None;
  const FunctionName Name(V.frames().shortName(Call));
  if (!copiedClass(V, Call).empty() || isNamedForStrings(Name))
    return Wrapping::Certain;
  if (!HasLines)
    return Wrapping::None;
  if (LinesIn <= MaxLinesOfForwarder &&
      makesStandardString(V.frames().shortName(Callee))) {
    // libstdc++ has this tag put on a function that returns a string.
    const bool ReturnsString =
        V.frames().fullName(Call).contains("[abi:cxx11]");
    return LinesIn == 0 || ReturnsString || Name.isConstructor()
               ? Wrapping::Certain
               : Wrapping::Possible;
  }
  return Name.isConstructor() || hasMakingVerb(Name.Method) ? Wrapping::Possible
                                                            : Wrapping::None;
}
