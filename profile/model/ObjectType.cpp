//===- ObjectType.cpp - The type of some objects --------------------------===//

#include "profile/model/ObjectType.h"
#include "llvm/Support/JSON.h"

using namespace llvm;
using namespace heapprof;

StringRef heapprof::toString(ObjectType::Shape Form) {
  constexpr StringLiteral Names[] = {"single", "array", "header"};
  return Names[to_underlying(Form)];
}

/// The JSON parser recurses once for each level.
static bool isShallow(StringRef Json) {
  constexpr int MaxDepth = 16;
  int Depth = 0;
  bool InString = false;
  for (size_t I = 0; I < Json.size() && Depth <= MaxDepth; ++I) {
    const char C = Json[I];
    if (C == '"')
      InString = !InString;
    else if (InString)
      I += C == '\\';
    else
      Depth += (C == '[' || C == '{') - (C == ']' || C == '}');
  }
  return Depth <= MaxDepth;
}

static bool readField(const json::Value &Source, uint32_t TypeSize, Field &F) {
  json::Path::Root Root;
  json::ObjectMapper Keys(Source, Root);
  uint64_t Offset = 0;
  uint64_t Size = 0;
  uint64_t Bits = 0;
  if (!Keys || !Keys.map("name", F.Name) || !Keys.map("offset", Offset) ||
      !Keys.map("size", Size) || !Keys.mapOptional("type", F.TypeName) ||
      !Keys.mapOptional("path", F.Path) || !Keys.mapOptional("bits", Bits) ||
      !Keys.mapOptional("internal", F.Internal))
    return false;
  F.Offset = Offset;
  F.Size = Size;
  F.Bits = Bits;
  return Offset <= TypeSize && Size <= TypeSize - Offset && Bits == F.Bits &&
         Bits <= 8 * Size;
}

static bool readLayout(ObjectType &T) {
  if (!isShallow(T.Layout))
    return false;
  const std::optional<json::Value> Parsed = expectedToOptional(
      json::parse(json::isUTF8(T.Layout) ? T.Layout : json::fixUTF8(T.Layout)));
  if (!Parsed)
    return false;
  json::Path::Root Root;
  json::ObjectMapper Keys(*Parsed, Root);
  if (!Keys || !Keys.mapOptional("name", T.Name))
    return false;
  const json::Value *Fields = Parsed->getAsObject()->get("fields");
  if (!Fields)
    return true;
  if (!Fields->getAsArray())
    return false;
  for (const json::Value &Each : *Fields->getAsArray()) {
    Field &New = T.Fields.emplace_back();
    if (!readField(Each, T.Size, New))
      return false;
    if (New.Path.empty())
      New.Path.push_back(T.Name + "::" + New.Name);
  }
  return std::ranges::is_sorted(T.Fields, {}, &Field::Offset);
}

std::shared_ptr<const ObjectType> ObjectType::create(const detail::Type &Header,
                                                     StringRef Layout) {
  if (Header.Size == 0 || Header.Form > Shape::Header ||
      Header.LayoutSize != Layout.size())
    return nullptr;
  auto T = std::make_shared<ObjectType>();
  T->Size = Header.Size;
  T->Prefix = Header.Prefix;
  T->Form = Header.Form;
  T->Layout = Layout;
  return Layout.empty() || readLayout(*T) ? T : nullptr;
}
