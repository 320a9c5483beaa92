//===- DebugTypes.cpp - Questions about debug types -----------------------===//

#include "instrumentation-pass/types/DebugTypes.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Constants.h"

using namespace llvm;
using namespace llvm::dwarf;

namespace heapprof::types {

static bool isAlias(const DIType *T) {
  return T && is_contained({DW_TAG_typedef, DW_TAG_template_alias,
                            DW_TAG_const_type, DW_TAG_volatile_type,
                            DW_TAG_restrict_type, DW_TAG_atomic_type},
                           T->getTag());
}

const DIType *canonical(const DIType *T) {
  while (isAlias(T))
    T = cast<DIDerivedType>(T)->getBaseType();
  return T;
}

uint64_t sizeOf(const DIType *T) {
  constexpr uint64_t MaxPaddedAtomic = 16;
  bool IsAtomic = false;
  for (; isAlias(T); T = cast<DIDerivedType>(T)->getBaseType())
    IsAtomic |= T->getTag() == DW_TAG_atomic_type;
  const uint64_t Size = T && !T->isForwardDecl() ? T->getSizeInBits() / 8 : 0;
  return IsAtomic && Size <= MaxPaddedAtomic ? PowerOf2Ceil(Size) : Size;
}

template <typename Node>
static const Node *withTag(const DIType *T, std::initializer_list<Tag> Tags) {
  T = canonical(T);
  return T && is_contained(Tags, T->getTag()) ? dyn_cast<Node>(T) : nullptr;
}

const DICompositeType *asRecord(const DIType *T) {
  return withTag<DICompositeType>(
      T, {DW_TAG_structure_type, DW_TAG_class_type, DW_TAG_union_type});
}

const DICompositeType *asArray(const DIType *T) {
  return withTag<DICompositeType>(T, {DW_TAG_array_type});
}

const DIDerivedType *asPointer(const DIType *T) {
  return withTag<DIDerivedType>(T, {DW_TAG_pointer_type, DW_TAG_reference_type,
                                    DW_TAG_rvalue_reference_type});
}

const DIType *pointeeOf(const DIType *T) {
  const DIDerivedType *Pointer = asPointer(T);
  return Pointer ? Pointer->getBaseType() : nullptr;
}

SmallVector<const DIDerivedType *> partsOf(const DIType *T) {
  SmallVector<const DIDerivedType *> Parts;
  if (const DICompositeType *Record = asRecord(T))
    for (const DINode *Element : Record->getElements())
      if (const auto *Part = dyn_cast<DIDerivedType>(Element);
          Part && !Part->isStaticMember() &&
          is_contained({DW_TAG_member, DW_TAG_inheritance}, Part->getTag()))
        Parts.push_back(Part);
  return Parts;
}

bool isInStandardLibrary(const DIScope *Scope) {
  StringRef Outermost;
  for (; Scope; Scope = Scope->getScope())
    if (isa<DINamespace>(Scope))
      Outermost = Scope->getName();
  return Outermost == "std" || Outermost == "__gnu_cxx";
}

StringRef templateNameOf(const DIType *T) {
  const DICompositeType *Record = asRecord(T);
  return Record ? Record->getName().split('<').first : "";
}

static std::string qualifiedName(const DIType &T) {
  std::string Name = T.getName().empty() ? "(unnamed)" : T.getName().str();
  for (const DIScope *Scope = T.getScope();
       isa_and_nonnull<DINamespace, DICompositeType>(Scope);
       Scope = Scope->getScope())
    if (!Scope->getName().empty())
      Name.insert(0, Scope->getName().str() + "::");
  return Name;
}

static std::string boundsOf(const DICompositeType &Array) {
  std::string Bounds;
  for (const DINode *Element : Array.getElements()) {
    const auto *Range = dyn_cast<DISubrange>(Element);
    const auto *Count =
        Range ? dyn_cast_if_present<ConstantInt *>(Range->getCount()) : nullptr;
    Bounds += Count && !Count->isNegative()
                  ? "[" + utostr(Count->getZExtValue()) + "]"
                  : "[]";
  }
  return Bounds;
}

static std::string parametersOf(const DISubroutineType &Function) {
  SmallVector<std::string> Names;
  for (unsigned I = 1; I < Function.getTypeArray().size(); ++I) {
    const DIType *Parameter = Function.getTypeArray()[I];
    Names.push_back(Parameter ? spell(Parameter) : "...");
  }
  return "(" + join(Names, ", ") + ")";
}

static StringRef qualifierOf(const DIType &T) {
  switch (T.getTag()) {
  case DW_TAG_const_type:
    return "const ";
  case DW_TAG_volatile_type:
    return "volatile ";
  case DW_TAG_atomic_type:
    return "_Atomic ";
  default:
    return "";
  }
}

static std::string sigilOf(const DIDerivedType &T) {
  switch (T.getTag()) {
  case DW_TAG_pointer_type:
    return "*";
  case DW_TAG_reference_type:
    return "&";
  case DW_TAG_rvalue_reference_type:
    return "&&";
  case DW_TAG_ptr_to_member_type:
    return spell(T.getClassType()) + "::*";
  default:
    return "";
  }
}

/// Builds the declarator from the inside out, as C reads it.
static std::string declare(const DIType *T) {
  std::string Qualifiers;
  std::string Declarator;
  const auto Append = [&](const std::string &Suffix) {
    if (!Declarator.empty() && Declarator.front() != '[')
      Declarator = "(" + Declarator + ")";
    Declarator += Suffix;
  };
  while (T && T->getName().empty()) {
    if (const auto *Derived = dyn_cast<DIDerivedType>(T)) {
      if (const std::string Sigil = sigilOf(*Derived); !Sigil.empty())
        Declarator.insert(0, Sigil + std::exchange(Qualifiers, ""));
      Qualifiers += qualifierOf(*T);
      T = Derived->getBaseType();
    } else if (const auto *Function = dyn_cast<DISubroutineType>(T)) {
      Append(parametersOf(*Function));
      T = Function->getTypeArray().size() ? Function->getTypeArray()[0]
                                          : nullptr;
    } else if (const DICompositeType *Array = asArray(T)) {
      Append(boundsOf(*Array));
      T = Array->getBaseType();
    } else {
      break;
    }
  }
  if (!Declarator.empty() && Declarator.front() != '[')
    Declarator.insert(0, " ");
  return Qualifiers + (T ? qualifiedName(*T) : "void") +
         StringRef(Declarator).rtrim().str();
}

/// The length of the template argument that \p Text starts with.
static size_t argumentLength(StringRef Text) {
  unsigned Depth = 0;
  for (const auto [Index, Char] : enumerate(Text)) {
    if (Depth == 0 && (Char == '>' || Char == ','))
      return Index;
    Depth += Char == '<';
    Depth -= Char == '>';
  }
  return Text.size();
}

static std::string replaceAll(StringRef Text, StringRef Old, StringRef New) {
  SmallVector<StringRef> Pieces;
  Text.split(Pieces, Old);
  return join(Pieces, New);
}

/// Drops inline namespaces, and the template arguments that nobody writes.
static std::string tidy(std::string Name) {
  for (const StringRef Inline : {"std::__1::", "std::__cxx11::"})
    Name = replaceAll(Name, Inline, "std::");
  std::string Short;
  for (StringRef Rest = Name; !Rest.empty();) {
    if (Rest.starts_with(", std::allocator<") ||
        Rest.starts_with(", std::char_traits<") ||
        Rest.starts_with(", std::default_delete<")) {
      Rest = Rest.drop_front();
      Rest = Rest.drop_front(argumentLength(Rest));
      continue;
    }
    if (!Rest.starts_with(" >"))
      Short += Rest.front();
    Rest = Rest.drop_front();
  }
  return replaceAll(Short, "std::basic_string<char>", "std::string");
}

std::string spell(const DIType *T) { return tidy(declare(T)); }

std::string spellCanonical(const DIType *T) {
  const DIType *Typedef = nullptr;
  for (; isAlias(T); T = cast<DIDerivedType>(T)->getBaseType())
    if (!T->getName().empty())
      Typedef = T;
  const bool IsUnnamed =
      isa_and_nonnull<DICompositeType>(T) && T->getName().empty();
  return spell(IsUnnamed && Typedef ? Typedef : T);
}

} // namespace heapprof::types
