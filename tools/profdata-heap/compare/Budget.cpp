//===- Budget.cpp - Limits on costs ---------------------------------------===//

#include "tools/profdata-heap/compare/Budget.h"
#include "llvm/ADT/APInt.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace heapprof;
using namespace heapprof::compare;

StringRef compare::toString(BudgetKind Kind) {
  return Kind == BudgetKind::Max ? "max" : "max-growth";
}

namespace {
struct Unit {
  StringLiteral Name;
  uint64_t Factor;
};
} // namespace

constexpr uint64_t Kilo = 1000;
constexpr uint64_t Mega = Kilo * Kilo;
constexpr uint64_t Giga = Kilo * Mega;
constexpr uint64_t Tera = Kilo * Giga;

constexpr Unit ByteUnits[] = {
    {"B", 1},          {"KiB", 1U << 10},   {"MiB", 1U << 20},
    {"GiB", 1U << 30}, {"TiB", 1ULL << 40}, {"kB", Kilo},
    {"KB", Kilo},      {"MB", Mega},        {"GB", Giga},
    {"TB", Tera}};
constexpr Unit CountUnits[] = {
    {"k", Kilo}, {"K", Kilo}, {"M", Mega}, {"G", Giga}, {"T", Tera}};
constexpr Unit TimeUnits[] = {{"ns", 1},          {"us", Kilo},
                              {"ms", Mega},       {"s", Giga},
                              {"min", 60 * Giga}, {"h", 3600 * Giga}};
constexpr Unit DensityUnits[] = {{"/B", 1}};
constexpr Unit PercentUnits[] = {{"%", 1}};

static ArrayRef<Unit> unitsOf(BudgetKind Kind, const Cost &By) {
  if (Kind == BudgetKind::MaxGrowth)
    return PercentUnits;
  if (By.Name == "density")
    return DensityUnits;
  if (By.Name == "lifetime")
    return TimeUnits;
  if (is_contained({"allocations", "accesses", "temporary"}, By.Name))
    return CountUnits;
  return ByteUnits;
}

template <typename T> static std::string listNames(ArrayRef<T> All) {
  return join(map_range(All, [](const T &One) { return StringRef(One.Name); }),
              ", ");
}

static Expected<uint64_t> parseUnit(StringRef Name, ArrayRef<Unit> Units) {
  if (Name.empty())
    return 1;
  for (const Unit &U : Units)
    if (U.Name == Name)
      return U.Factor;
  if (Units.data() == ByteUnits && Name.size() == 1 &&
      StringRef("KMGT").contains_insensitive(Name))
    return createStringError("'" + Name + "' is ambiguous; write " +
                             Name.upper() + "iB for powers of 1024, or " +
                             Name.upper() + "B for powers of 1000");
  return createStringError("the unit cannot be '" + Name +
                           "'; choose from: " + listNames(Units));
}

/// Reads digits with at most one point between them, and multiplies.
static Expected<Amount> parseDecimal(StringRef Text, uint64_t Factor) {
  constexpr size_t MaxDecimals = 18;
  constexpr uint64_t Most = std::numeric_limits<uint64_t>::max();
  auto [Whole, Decimals] = Text.split('.');
  if (Whole.empty() || Text.ends_with(".") || Decimals.contains('.') ||
      Text.contains(','))
    return createStringError("expected a number such as 1500 or 1.5");
  if (Decimals.size() > MaxDecimals)
    return createStringError("the number has too many decimals");
  uint64_t Integer = 0;
  if (Whole.getAsInteger(10, Integer) || Integer > Most / Factor)
    return createStringError("the number is too large");
  Amount Value = {Integer, 1};
  for (char Digit : Decimals)
    Value = {(Value.Sum * 10) + hexDigitValue(Digit), Value.Per * 10};
  Value.Sum *= Factor;
  if (Value.Sum > Value.Per * Most)
    return createStringError("the number is too large");
  return Value;
}

static Expected<Amount> parseLimit(BudgetKind Kind, const Cost &By,
                                   StringRef Text) {
  if (Text.starts_with("-"))
    return createStringError("a limit cannot be negative");
  const StringRef Number = Text.take_while(
      [](char C) { return isDigit(C) || C == '.' || C == ','; });
  if (Number.empty())
    return createStringError("expected a number after '='");
  const StringRef UnitName = Text.drop_front(Number.size()).ltrim(' ');
  Expected<uint64_t> Factor = parseUnit(UnitName, unitsOf(Kind, By));
  if (!Factor)
    return Factor.takeError();
  Expected<Amount> Value = parseDecimal(Number, *Factor);
  if (!Value || !UnitName.empty() || !Number.contains('.'))
    return Value;
  if (Kind == BudgetKind::Max && isInteger(By))
    return createStringError("a number with a point needs a unit");
  if (Kind == BudgetKind::MaxGrowth && Value->Sum < Value->Per)
    return createStringError(
        "a fraction is ambiguous; write a percentage with '%'");
  return Value;
}

Expected<uint64_t> compare::parseDuration(StringRef Text) {
  if (Text != "0" &&
      (Text.empty() || !isDigit(Text.front()) || isDigit(Text.back())))
    return createStringError(
        "expected a time with a unit, such as 1.5s or 2min");
  Expected<Amount> Time =
      parseLimit(BudgetKind::Max, *findCost("lifetime"), Text);
  if (!Time)
    return Time.takeError();
  return Time->Sum / Time->Per;
}

Expected<Budget> Budget::parse(BudgetKind Kind, StringRef Text) {
  auto Fail = [&](const Twine &Why) {
    return createStringError("--" + toString(Kind) + "=" + Text + ": " + Why);
  };
  const bool IsGrowth = Kind == BudgetKind::MaxGrowth;
  if (!Text.contains('='))
    return Fail(IsGrowth ? "expected COST=PERCENT, as in allocations=5%"
                         : "expected COST=VALUE, as in peak=64MiB");
  auto [Name, Value] = Text.split('=');
  const Cost *By = findCost(Name);
  if (!By)
    return Fail("unknown cost '" + Name +
                "'; choose from: " + listNames(namedCosts()));
  Expected<Amount> Limit = parseLimit(Kind, *By, Value);
  if (!Limit)
    return Fail(llvm::toString(Limit.takeError()));
  return Budget{Kind, By, *Limit,
                (Value + (IsGrowth && !Value.ends_with("%") ? "%" : "")).str()};
}

namespace {
/// Has room for the products of several amounts.
struct Fraction {
  static APInt widen(UInt128 Value) {
    constexpr unsigned Bits = 512;
    return {Bits,
            {static_cast<uint64_t>(Value), static_cast<uint64_t>(Value >> 64)}};
  }

  explicit Fraction(Amount A) : Top(widen(A.Sum)), Bottom(widen(A.Per)) {}

  void growBy(Amount Percent) {
    const APInt Hundred = widen(Percent.Per) * 100;
    Top *= Hundred + widen(Percent.Sum);
    Bottom *= Hundred;
  }
  bool exceeds(const Fraction &Other) const {
    return (Top * Other.Bottom).ugt(Other.Top * Bottom);
  }
  CostValue value(const Cost &By) const {
    if (!isInteger(By))
      return Top.roundToDouble() / Bottom.roundToDouble();
    const APInt Floor = Top.udiv(Bottom);
    if (Floor.isIntN(64))
      return Floor.getZExtValue();
    return Floor.roundToDouble();
  }

  APInt Top;
  APInt Bottom;
};
} // namespace

static Expected<Amount> requireTotal(const Side &S, const Cost &By) {
  if (Error E = S.checkMeasured(By))
    return E;
  if (const std::optional<Amount> Total = S.total(By))
    return Total->rounded(By);
  return createStringError("'" + S.path() + "' has no " + By.Description +
                           ", as nothing was allocated");
}

static Expected<Verdict> judge(const Budget &B, const Side *Base,
                               const Side &New) {
  const Cost &By = *B.By;
  Expected<Amount> After = requireTotal(New, By);
  if (!After)
    return After.takeError();
  Fraction Allowed(B.Limit);
  if (B.Kind == BudgetKind::MaxGrowth) {
    if (!Base)
      return createStringError("a budget on growth needs a baseline");
    Expected<Amount> Before = requireTotal(*Base, By);
    if (!Before)
      return Before.takeError();
    Allowed = Fraction(*Before);
    Allowed.growBy(B.Limit);
  }
  const std::optional<Amount> Before = Base ? Base->total(By) : std::nullopt;
  return Verdict{.Of = B,
                 .Total = {By, Before, *After},
                 .Allowed = Allowed.value(By),
                 .Broken = Fraction(*After).exceeds(Allowed),
                 .BlamesGrowth =
                     Before && !Fraction(Before->rounded(By)).exceeds(Allowed)};
}

static void findCulprits(Verdict &V, ArrayRef<Match> Matches, const Side *Base,
                         const Side &New, size_t Limit) {
  const Cost &By = *V.Of.By;
  // A context raises a mean by what it has above the mean's usual level.
  const CostValue Level =
      V.BlamesGrowth && V.Total.Base ? V.Total.Base->value(By) : V.Allowed;
  auto Weigh = [&](const Side &S, const ContextList &Some) -> CostValue {
    const std::optional<Amount> A = S.amountOf(By, Some);
    if (!A)
      return 0;
    return static_cast<CostValue>(A->Sum) -
           (By.isAdditive() ? 0 : Level * static_cast<CostValue>(A->Per));
  };
  std::vector<std::pair<CostValue, const Match *>> Ranked;
  for (const Match &M : Matches) {
    const CostValue Blame =
        Weigh(New, M.New) - (Base && V.BlamesGrowth ? Weigh(*Base, M.Base) : 0);
    if (Blame > 0)
      Ranked.emplace_back(-Blame, &M);
  }
  std::ranges::sort(Ranked);
  for (const auto &[Blame, M] : ArrayRef(Ranked).take_front(Limit))
    V.Culprits.push_back(*M);
}

static std::vector<Match> listCandidates(const Side *Base, const Side &New) {
  if (Base)
    return matchContexts(Base->view(), New.view());
  std::vector<Match> Alone;
  for (const Context &C : New.view().profile().Contexts)
    Alone.push_back({.Base = {}, .New = {&C}});
  return Alone;
}

Expected<std::vector<Verdict>> compare::checkBudgets(ArrayRef<Budget> Budgets,
                                                     const Side *Base,
                                                     const Side &New,
                                                     size_t MaxCulprits) {
  if (New.view().profile().Contexts.empty() && New.view().numLeftOut() != 0)
    return createStringError("the selection leaves no context of '" +
                             New.path() + "' to check");
  std::vector<Verdict> Verdicts;
  for (const Budget &B : Budgets) {
    Expected<Verdict> V = judge(B, Base, New);
    if (!V)
      return V.takeError();
    Verdicts.push_back(std::move(*V));
  }
  if (std::ranges::any_of(Verdicts, &Verdict::Broken)) {
    const std::vector<Match> Candidates = listCandidates(Base, New);
    for (Verdict &V : Verdicts)
      if (V.Broken)
        findCulprits(V, Candidates, Base, New, MaxCulprits);
  }
  return Verdicts;
}
