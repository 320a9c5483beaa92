//===- Demangle.cpp - Demangle names that came from a file ----------------===//
//
// A mangled name refers back to its own parts, so each few bytes of it can
// double the result: pair<T, T> nested 40 deep has a trillion leaves. LLVM's
// demangler has no limit, so a name is first printed on a budget.
//
//===----------------------------------------------------------------------===//

#include "profile/analysis/Demangle.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Demangle/ItaniumDemangle.h"
#include <cstdlib>

using namespace llvm;
using itanium_demangle::Node;
using itanium_demangle::OutputBuffer;

/// The demangler recurses, so a name of any length could overflow the stack.
constexpr size_t MaxMangledSize = size_t{16} << 10;
constexpr size_t MaxDemangledSize = size_t{256} << 10;

namespace {

/// Stops descending into a name once it has printed too much.
class BudgetedBuffer final : public OutputBuffer {
public:
  ~BudgetedBuffer() override { std::free(getBuffer()); }

  /// Parts count too, as some print nothing.
  bool exhausted() const {
    return std::max(NumParts, getCurrentPosition()) > MaxDemangledSize;
  }

  void printLeft(const Node &N) override {
    if (admitPart())
      OutputBuffer::printLeft(N);
  }
  void printRight(const Node &N) override {
    if (admitPart())
      OutputBuffer::printRight(N);
  }

private:
  bool admitPart() {
    NumParts = exhausted() ? SIZE_MAX : NumParts + 1;
    return !exhausted();
  }

  size_t NumParts = 0;
};

} // namespace

static bool demanglesWithinBudget(StringRef Name) {
  if (!Name.starts_with("_Z") || Name.size() > MaxMangledSize ||
      Name.contains('\0'))
    return false;
  const std::string Terminated = Name.str();
  ItaniumPartialDemangler Demangler;
  if (Demangler.partialDemangle(Terminated.c_str()))
    return false;
  BudgetedBuffer Buffer;
  Demangler.finishDemangle(static_cast<OutputBuffer *>(&Buffer));
  return !Buffer.exhausted();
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
