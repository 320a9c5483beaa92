//===- Inference.cpp - What type a call allocates -------------------------===//

#include "instrumentation-pass/types/Inference.h"
#include "instrumentation-pass/types/DebugTypes.h"
#include "instrumentation-pass/types/Layout.h"
#include "instrumentation-pass/types/Receivers.h"
#include "instrumentation-pass/types/Sizes.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/InstrTypes.h"

using namespace llvm;

namespace heapprof::types {

using Shape = detail::Type::Shape;

Inference::Inference(const Module &M) {
  DebugInfoFinder Finder;
  Finder.processModule(M);
  for (const DIType *T : Finder.types()) {
    if (!asRecord(T) || !sizeOf(T) || T->getName().empty() ||
        T->getTag() == dwarf::DW_TAG_member || isInStandardLibrary(T))
      continue;
    if (!T->getName().contains('<')) {
      const auto [It, IsNew] = RecordsByName.try_emplace(spellCanonical(T), T);
      if (!IsNew && canonical(It->second) != canonical(T))
        It->second = nullptr;
    }
    for (const DIDerivedType *Part : partsOf(T))
      if (const DIType *Inner = asRecord(Part->getBaseType());
          sizeOf(Inner) == sizeOf(T))
        FillAnotherRecord.insert(Inner);
  }
}

static StringRef tokenOf(const CallBase &Call) {
  const MDNode *Token = Call.getMetadata("alloc_token");
  return Token ? cast<MDString>(Token->getOperand(0))->getString() : "";
}

/// Leaves `ns::Box` of `const struct ns::Box<int>[4]`, as Clang's names and the
/// debug information's differ in the rest.
static std::string bareName(StringRef Name) {
  std::string Plain;
  unsigned Depth = 0;
  while (!Name.empty()) {
    if (Name.consume_front("(anonymous namespace)::") ||
        ((Plain.empty() || Plain.back() == ' ') &&
         any_of(std::array{"const ", "volatile ", "struct ", "class ", "union ",
                           "enum "},
                [&](StringRef Word) { return Name.consume_front(Word); })))
      continue;
    const char Char = Name.front();
    Name = Name.drop_front();
    Depth += Char == '<' || Char == '[';
    if (Depth == 0)
      Plain += Char;
    Depth -= Depth && (Char == '>' || Char == ']');
  }
  return Plain;
}

static bool tokenNames(StringRef Token, const DIType *T) {
  const std::string Name = bareName(Token);
  // `sizeof(void *)` stands for any pointer.
  return asPointer(T) ? StringRef(Name).contains('*')
                      : Name == bareName(spellCanonical(T));
}

/// Bytes are raw memory, whatever the program keeps there.
static bool isByte(const DIType *T) {
  while (const DICompositeType *Array = asArray(T))
    T = Array->getBaseType();
  return sizeOf(T) == 1;
}

const DIType *Inference::chooseType(const CallBase &Call,
                                    const DIType *Received) const {
  const bool IsDeclaredAllocator = Call.hasFnAttr(Attribute::AllocSize);
  // This is `std::allocator<T>::allocate`.
  if (Received && IsDeclaredAllocator &&
      isInStandardLibrary(Call.getFunction()->getSubprogram()))
    return Received;

  if (const StringRef Token = tokenOf(Call); !Token.empty()) {
    if (Received && tokenNames(Token, Received))
      return Received;
    const DIType *Named =
        Token.contains('<') ? nullptr : RecordsByName.lookup(bareName(Token));
    return !Received || (asRecord(Received) && startsWith(Named, Received))
               ? Named
               : nullptr;
  }
  // Clang looked for a `sizeof` and found none, or is too old to look.
  if (IsDeclaredAllocator)
    return nullptr;
  // A function that returns this very type is no allocator of raw memory.
  if (const Function *Callee = Call.getCalledFunction();
      Callee && canonical(returnedPointee(*Callee)) == canonical(Received))
    return nullptr;
  return FillAnotherRecord.contains(canonical(Received)) ? nullptr : Received;
}

/// The offset of an array that ends \p T and is declared `[]`, `[0]` or `[1]`.
static std::optional<uint64_t> flexibleOffset(const DIType *T) {
  const SmallVector<const DIDerivedType *> Parts = partsOf(T);
  const DICompositeType *Array =
      Parts.empty() ? nullptr : asArray(Parts.back()->getBaseType());
  if (!Array || sizeOf(Array) > sizeOf(Array->getBaseType()))
    return std::nullopt;
  return Parts.back()->getOffsetInBits() / 8;
}

static std::optional<Shape> shapeOf(const DIType *T, const SizeExpression &Size,
                                    const CallBase &Call, const Receiver &To) {
  const uint64_t One = sizeOf(T);
  const bool IsReceived = canonical(To.Pointee) == canonical(T);
  if (Size.Constant == One)
    return Shape::Single;

  if (const std::optional<uint64_t> Flexible = flexibleOffset(T)) {
    const bool IsNamed = !tokenOf(Call).empty();
    if ((IsNamed && Size.Constant > One) ||
        any_of(Size.Terms, [&](uint64_t Term) {
          return Term == One || Term == *Flexible || (IsNamed && Term > One);
        }))
      return Shape::Header;
    return std::nullopt;
  }
  if (is_contained(Size.Factors, One))
    return isLibraryNode(T) ? Shape::Single : Shape::Array;
  if (IsReceived && asRecord(T) && is_contained(Size.Terms, One))
    return Shape::Header;
  // `10 * sizeof(T)` looks the same as `sizeof(T) + 144`, or as any number.
  if (IsReceived && Size.Constant && *Size.Constant % One == 0 &&
      To.isIndexed(Call))
    return Shape::Array;
  return std::nullopt;
}

static std::optional<AllocatedType> typeOfNew(const CallBase &Call,
                                              const DIType *T) {
  const std::string Callee = demangle(Call.getCalledOperand()->getName());
  if (!StringRef(Callee).contains("operator new"))
    return std::nullopt;
  if (!StringRef(Callee).contains("operator new[]"))
    return AllocatedType{T, Shape::Single};
  if (!allocatesExactly(Call))
    return std::nullopt;
  return AllocatedType{T, Shape::Array, cookieSize(Call)};
}

static bool isDescribable(const DIType *T) {
  return sizeOf(T) && isUInt<32>(sizeOf(T)) && !isByte(T);
}

std::optional<AllocatedType> Inference::infer(const CallBase &Call,
                                              const Receivers &InCaller) const {
  if (const auto *T =
          dyn_cast_or_null<DIType>(Call.getMetadata("heapallocsite"));
      T && !Call.getCalledOperand()->getName().empty())
    return isDescribable(T) ? typeOfNew(Call, T) : std::nullopt;

  const SmallVector<SizeExpression, 1> Sizes = sizesOf(Call);
  if (Sizes.empty())
    return std::nullopt;
  const Receiver To = InCaller.of(Call);
  const DIType *T = chooseType(Call, To.Pointee);
  if (!isDescribable(T))
    return std::nullopt;
  for (const SizeExpression &Size : Sizes)
    if (const std::optional<Shape> Form = shapeOf(T, Size, Call, To);
        Form && (Form == Shape::Single || allocatesExactly(Call)))
      return AllocatedType{T, *Form};
  return std::nullopt;
}

} // namespace heapprof::types
