//===- Demangle.cpp - Demangle names that came from a file ----------------===//
//
// A mangled name refers back to its own parts, so each few bytes of it can
// double the result: pair<T, T> nested 40 deep has a trillion leaves. LLVM's
// demangler has no limit, so the size of the result is estimated first.
//
//===----------------------------------------------------------------------===//

#include "profile/analysis/Demangle.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Demangle/ItaniumDemangle.h"
#include "llvm/Support/Allocator.h"
#include <algorithm>
#include <type_traits>

using namespace llvm;
using itanium_demangle::Node;
using itanium_demangle::NodeArray;

/// The demangler recurses, so a name of any length could overflow the stack.
constexpr size_t MaxMangledSize = size_t{16} << 10;
constexpr size_t MaxDemangledSize = size_t{256} << 10;

namespace {

/// What the demangler's parser makes its tree with.
struct NodeAllocator {
  template <typename T, typename... Ts> T *makeNode(Ts &&...Arguments) {
    return new (Memory.Allocate<T>()) T(std::forward<Ts>(Arguments)...);
  }
  void *allocateNodeArray(size_t Count) {
    return static_cast<void *>(Memory.Allocate<Node *>(Count));
  }
  void reset() { Memory.Reset(); }

  BumpPtrAllocator Memory;
};

/// Estimates what printing a tree costs, and visits each shared part once.
class SizeEstimator {
public:
  /// These are doubles since they may overflow any integer.
  struct Estimate {
    double Size = 0;
    /// The most elements of any pack within, for each of which an expansion
    /// around it prints once.
    double PackLength = 1;
  };

  Estimate of(const Node *N) {
    // A forward reference can lead back to itself, which then prints nothing.
    if (!N || !Known.try_emplace(N).second)
      return Known.lookup(N);
    Estimate Result;
    N->visit([&](const auto *Part) { Result = ofParts(*Part); });
    ++Result.Size;
    return Known[N] = Result;
  }

private:
  template <typename T> Estimate ofParts(const T &N) {
    using namespace itanium_demangle;
    Estimate Sum;
    if constexpr (std::is_same_v<T, ForwardTemplateReference>)
      add(Sum, N.Ref);
    else
      N.match([&](const auto &...Parts) { (add(Sum, Parts), ...); });

    if constexpr (std::is_same_v<T, ParameterPack>)
      N.match([&](NodeArray Elements) {
        Sum = {0,
               std::max(Sum.PackLength, static_cast<double>(Elements.size()))};
        for (const Node *Each : Elements)
          Sum.Size = std::max(Sum.Size, of(Each).Size);
      });
    if constexpr (std::is_same_v<T, ParameterPackExpansion> ||
                  std::is_same_v<T, FoldExpr> ||
                  std::is_same_v<T, SizeofParamPackExpr>)
      Sum = {Sum.Size * Sum.PackLength, 1};
    return Sum;
  }

  template <typename T> void add(Estimate &Sum, const T &Part) {
    if constexpr (std::is_same_v<T, NodeArray>) {
      for (const Node *Each : Part)
        add(Sum, Each);
    } else if constexpr (std::is_convertible_v<T, const Node *>) {
      const Estimate More = of(Part);
      Sum = {Sum.Size + More.Size, std::max(Sum.PackLength, More.PackLength)};
    } else if constexpr (std::is_same_v<T, std::string_view>) {
      Sum.Size += static_cast<double>(Part.size());
    }
  }

  DenseMap<const Node *, Estimate> Known;
};

} // namespace

static bool demanglesWithinBudget(StringRef Name) {
  if (!Name.starts_with("_Z") || Name.size() > MaxMangledSize ||
      Name.contains('\0'))
    return false;
  itanium_demangle::ManglingParser<NodeAllocator> Parser(Name.begin(),
                                                         Name.end());
  const Node *Tree = Parser.parse();
  return Tree && SizeEstimator().of(Tree).Size <= MaxDemangledSize;
}

std::string heapprof::demangleFunction(StringRef Name, bool WithParameters) {
  if (std::optional<std::string> Rust = demangleRust(Name))
    return std::move(*Rust);
  std::string Demangled;
  if (demanglesWithinBudget(Name) &&
      nonMicrosoftDemangle(Name, Demangled, /*CanHaveLeadingDot=*/false,
                           WithParameters))
    return Demangled;
  // The prefix of glibc's internal aliases.
  Name.consume_front("__GI_");
  return Name.str();
}
