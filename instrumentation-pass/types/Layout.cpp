//===- Layout.cpp - The fields of a type, as JSON -------------------------===//

#include "instrumentation-pass/types/Layout.h"
#include "instrumentation-pass/types/DebugTypes.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/JSON.h"

#include <map>

using namespace llvm;

namespace heapprof::types {

constexpr size_t MaxFields = 512;
constexpr size_t MaxNameLength = 256;
constexpr unsigned MaxNesting = 16;
/// Bounds the work on, and the depth of, a hierarchy of bases.
constexpr unsigned MaxRecords = 2048;

bool isLibraryNode(const DIType *T) {
  return isInStandardLibrary(asRecord(T)) &&
         is_contained({"_Rb_tree_node", "_List_node", "_Fwd_list_node",
                       "_Hash_node", "_Sp_counted_ptr_inplace", "__tree_node",
                       "__list_node", "__forward_list_node", "__hash_node",
                       "__shared_ptr_emplace"},
                      templateNameOf(T));
}

static const DIType *firstTemplateArgument(const DIType *T) {
  const DITemplateParameterArray Arguments = asRecord(T)->getTemplateParams();
  return Arguments.empty() ? nullptr : Arguments[0]->getType();
}

/// The type of the user's value, if \p Member of a node is the room for it.
static const DIType *valueIn(const DIDerivedType &Member, const DIType *Owner) {
  const DIType *Room = Member.getBaseType();
  const DIType *Value = nullptr;
  if (Member.getName() == "__value_")
    Value = Room;
  else if (is_contained({"__aligned_membuf", "__aligned_buffer"},
                        templateNameOf(Room)))
    Value = firstTemplateArgument(Room);
  else if (templateNameOf(Owner) == "__shared_ptr_emplace")
    Value = firstTemplateArgument(Owner);
  // Any more room is for an allocator, which comes first.
  return sizeOf(Value) == sizeOf(Room) ? Value : nullptr;
}

namespace {

/// A member, and the record that declares it.
using Declaration = std::pair<const DIDerivedType *, const DIType *>;
using Declarations = SmallVector<Declaration, 2>;

struct Field {
  std::string Name;
  /// The user's members that it lies in or is, from the outermost.
  Declarations Path;
  std::string Type;
  uint64_t Offset = 0;
  uint64_t Size = 0;
  uint64_t Bits = 0;
  bool IsInternal = false;
};

/// Where a record lies in the allocated object.
struct Place {
  std::string Prefix;
  /// The members that Prefix names.
  Declarations Path;
  uint64_t Offset = 0;
  /// How many more levels of members may be opened.
  unsigned Nesting = 0;
  /// Whether this is the library's part of a node.
  bool IsInNode = false;
};

class Flattener {
public:
  Flattener(const DIType *T, unsigned Nesting) {
    addObject(T, {"", {}, 0, Nesting, isLibraryNode(T)});
  }

  std::vector<Field> Fields;
  bool IsComplete = true;

private:
  void addObject(const DIType *T, const Place &At);
  bool addParts(const DIType *T, const Place &At, StringSet<> &Names);
  void addMember(const DIDerivedType &Member, const DIType *Owner,
                 const std::string &Name, const Place &At);
  void addValue(const DIType *T, const Place &At);

  unsigned NumRecords = 0;
};

} // namespace

static bool isMember(const DIDerivedType *Part) {
  return Part->getTag() == dwarf::DW_TAG_member;
}

static bool isOpaque(const DIType *T) {
  return isInStandardLibrary(asRecord(T)) && templateNameOf(T) != "pair";
}

/// The user can move or drop a `std::string`, but none of its members.
static bool showsFields(const DIType *T) {
  return asRecord(T) && sizeOf(T) && !isOpaque(T);
}

void Flattener::addObject(const DIType *T, const Place &At) {
  const size_t First = Fields.size();
  StringSet<> Names;
  if (!addParts(T, At, Names))
    return;
  // Only the vtable says where virtual bases are. They must not look like
  // padding.
  uint64_t Used = At.Offset;
  for (const Field &Each : drop_begin(Fields, First))
    Used = std::max(Used, Each.Offset + Each.Size);
  if (const uint64_t End = At.Offset + sizeOf(T); Used < End)
    Fields.push_back({At.Prefix + "(virtual bases)", At.Path, "", Used,
                      End - Used, 0, true});
}

/// Returns whether there are virtual bases, which are left out.
bool Flattener::addParts(const DIType *T, const Place &At, StringSet<> &Names) {
  if (!sizeOf(T) || ++NumRecords > MaxRecords) {
    IsComplete = false;
    return false;
  }
  bool HasVirtualBases = false;
  // Members come first, to keep their names when they hide those of a base.
  const SmallVector<const DIDerivedType *> Declared = partsOf(T);
  auto Parts = to_vector(make_filter_range(Declared, isMember));
  copy_if(Declared, std::back_inserter(Parts), std::not_fn(isMember));
  for (const DIDerivedType *Part : Parts) {
    if (isMember(Part)) {
      std::string Name = Part->getName().str();
      if (!Name.empty() && !Names.insert(Name).second)
        Name.insert(0, spell(canonical(T)) + "::");
      addMember(*Part, T, Name, At);
    } else if (Part->isVirtual()) {
      HasVirtualBases = true;
    } else {
      Place Base = At;
      Base.Offset += Part->getOffsetInBits() / 8;
      HasVirtualBases |= addParts(Part->getBaseType(), Base, Names);
    }
  }
  // A virtual base with no data may be the one that declares the table pointer.
  if (HasVirtualBases && none_of(Fields, [&](const Field &Each) {
        return Each.Offset == At.Offset;
      }))
    Fields.push_back({At.Prefix + "(vtable)", At.Path, "void *", At.Offset,
                      sizeof(void *), 0, true});
  return HasVirtualBases;
}

void Flattener::addValue(const DIType *T, const Place &At) {
  if (showsFields(T))
    addObject(T, {"", {}, At.Offset, At.Nesting});
  else
    Fields.push_back({"value", {}, spellCanonical(T), At.Offset, sizeOf(T)});
}

void Flattener::addMember(const DIDerivedType &Member, const DIType *Owner,
                          const std::string &Name, const Place &At) {
  const DIType *T = Member.getBaseType();
  const uint64_t FirstBit = Member.getOffsetInBits();
  uint64_t Bits = Member.getSizeInBits();
  // A flexible array may begin in what would be padding.
  if (Bits == 0 && asArray(T) && partsOf(Owner).back() == &Member)
    Bits = (8 * sizeOf(Owner)) - FirstBit;
  Place Inner = At;
  Inner.Offset += FirstBit / 8;

  if (const DIType *Value = At.IsInNode ? valueIn(Member, Owner) : nullptr) {
    addValue(Value, Inner);
    return;
  }
  if (asRecord(T) && sizeOf(T) &&
      (Name.empty() || At.IsInNode || (At.Nesting && showsFields(T)))) {
    if (!Name.empty() && !At.IsInNode) {
      Inner.Prefix += Name + ".";
      Inner.Path.emplace_back(&Member, Owner);
      --Inner.Nesting;
    }
    addObject(T, Inner);
    return;
  }
  if (Name.empty() || Bits == 0)
    return;
  const bool IsVTable = Member.isArtificial() && Name.starts_with("_vptr$");
  const bool IsInternal = IsVTable || isOpaque(Owner);
  if (!IsInternal)
    Inner.Path.emplace_back(&Member, Owner);
  Fields.push_back({At.Prefix + (IsVTable ? "(vtable)" : Name), Inner.Path,
                    IsVTable ? "void *" : spell(T), Inner.Offset,
                    divideCeil((FirstBit % 8) + Bits, 8),
                    Member.isBitField() ? Bits : 0, IsInternal});
}

static std::string printable(StringRef Name) {
  const std::string Short = Name.size() > MaxNameLength
                                ? Name.take_front(MaxNameLength).str() + "..."
                                : Name.str();
  return json::isUTF8(Short) ? Short : json::fixUTF8(Short);
}

static void write(json::OStream &Out, const Field &Each, const DIType *Whole) {
  Out.object([&] {
    Out.attribute("name", printable(Each.Name));
    Out.attribute("type", printable(Each.Type));
    Out.attribute("offset", Each.Offset);
    Out.attribute("size", Each.Size);
    if (Each.Bits)
      Out.attribute("bits", Each.Bits);
    if (Each.IsInternal)
      Out.attribute("internal", true);
    const bool IsOwn = !Each.IsInternal && Each.Path.size() == 1 &&
                       canonical(Each.Path[0].second) == canonical(Whole);
    if (IsOwn || Each.Path.empty())
      return;
    Out.attributeArray("path", [&] {
      for (const auto &[Member, Owner] : Each.Path)
        Out.value(printable(spellCanonical(Owner)) +
                  "::" + printable(Member->getName()));
    });
  });
}

/// Gives up nesting, and then the last fields, to stay within MaxFields.
static std::optional<std::vector<Field>> fieldsOf(const DIType *T) {
  Flattener Flat(T, MaxNesting);
  if (!Flat.IsComplete || Flat.Fields.size() > MaxFields)
    Flat = Flattener(T, 0);
  if (!Flat.IsComplete)
    return std::nullopt;
  // Fields at one offset stay in the order of their declarations.
  std::multimap<uint64_t, Field> ByOffset;
  for (Field &Each : Flat.Fields)
    ByOffset.emplace(Each.Offset, std::move(Each));
  std::vector<Field> Fields;
  append_range(Fields, make_second_range(ByOffset));
  if (Fields.size() > MaxFields) {
    Fields.resize(MaxFields);
    const uint64_t Rest = Fields.back().Offset;
    Fields.back() = {"(more fields)", {}, "", Rest, sizeOf(T) - Rest, 0, true};
  }
  return Fields;
}

std::string describeLayout(const DIType *T) {
  const std::optional<std::vector<Field>> Fields = fieldsOf(T);
  if (!Fields)
    return "";
  std::string Text;
  raw_string_ostream Stream(Text);
  json::OStream Out(Stream);
  Out.object([&] {
    Out.attribute("name", printable(spellCanonical(T)));
    Out.attributeArray("fields", [&] {
      for (const Field &Each : *Fields)
        write(Out, Each, T);
    });
  });
  return Text;
}

} // namespace heapprof::types
