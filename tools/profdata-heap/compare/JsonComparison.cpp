//===- JsonComparison.cpp - diff and check, for programs ------------------===//

#include "profile/model/Units.h"
#include "tools/profdata-heap/compare/Reports.h"
#include "tools/profdata-heap/data/Json.h"
#include "llvm/Support/Format.h"
#include <cmath>

using namespace llvm;
using namespace heapprof;
using namespace heapprof::compare;

static void writeNumber(json::OStream &J, StringRef Key, const Cost &By,
                        std::optional<CostValue> Value) {
  J.attributeBegin(Key);
  if (!Value)
    J.value(nullptr);
  else if (isInteger(By))
    J.rawValue([&](raw_ostream &OS) { OS << format("%.0Lf", *Value); });
  else
    J.value(static_cast<double>(*Value));
  J.attributeEnd();
}

/// Whole numbers are written without CostValue, which may lack some bits.
static void writeChange(json::OStream &J, const Change &C) {
  auto Write = [&](StringRef Key, std::optional<Amount> A) {
    if (A && isInteger(C.By))
      writeInteger(J, Key, A->rounded(C.By).Sum);
    else
      writeNumber(J, Key, C.By,
                  A ? std::optional(A->value(C.By)) : std::nullopt);
  };
  Write("base", C.Base);
  Write("new", C.New);
  if (C.variance() != 0)
    writeNumber(J, "standard_error", C.By, std::sqrt(C.variance()));
  if (!C.Base || !C.New || !isInteger(C.By)) {
    writeNumber(J, "delta", C.By, C.delta());
    return;
  }
  const UInt128 Before = C.Base->rounded(C.By).Sum;
  const UInt128 After = C.New->rounded(C.By).Sum;
  J.attributeBegin("delta");
  J.rawValue(After < Before ? "-" + formatInteger(Before - After)
                            : formatInteger(After - Before));
  J.attributeEnd();
}

/// Writes an attribute for each cost, on one line each.
static void writeCosts(json::OStream &J,
                       function_ref<Change(const Cost &)> ChangeOf) {
  for (const Cost &By : allCosts()) {
    J.attributeBegin(By.Name);
    writeCompact(J,
                 [&](json::OStream &Line) { writeChange(Line, ChangeOf(By)); });
    J.attributeEnd();
  }
}

static json::Value nameOf(MatchKind Kind) {
  constexpr StringLiteral Names[] = {"stack", "user_frames", "site", ""};
  return textOrNull(Names[static_cast<size_t>(Kind)]);
}

namespace {

/// Writes what the output of both commands has.
class Writer {
public:
  Writer(json::OStream &J, const Side *Base, const Side &New)
      : J(J), Base(Base), New(New), NewFrames(New.view()),
        BaseFrames((Base ? *Base : New).view()) {}

  void writeHead(ArrayRef<std::string> Notes);
  void writeMatch(const Match &M);

private:
  void writeSide(const Side &S);

  json::OStream &J;
  const Side *Base;
  const Side &New;
  JsonFrames NewFrames;
  JsonFrames BaseFrames;
};

} // namespace

void Writer::writeSide(const Side &S) {
  const View &V = S.view();
  J.attribute("path", textOrNull(S.path()));
  J.attribute("runs", V.profile().Runs.size());
  J.attribute("estimated", V.profile().isEstimated());
  writeCaveats(J, &V);
  J.attribute("contexts_left_out", V.numLeftOut());
  const bool HasLeaks = V.totals().LeakedBytes.has_value();
  for (LeakKind Kind : {LeakKind::Permanent, LeakKind::Suppressed})
    writeInteger(J, (toString(Kind) + "_bytes").str(),
                 valueIf(HasLeaks, V.liveBlocks(Kind).Bytes));
  const Cost &Peak = *findCost("peak");
  writeNumber(J, "unattributed_peak_bytes", Peak,
              valueIf(S.measured(Peak), S.unattributed(Peak)));
}

void Writer::writeHead(ArrayRef<std::string> Notes) {
  J.attribute("schema", JsonSchemaVersion);
  J.attribute("estimated", New.view().profile().isEstimated() ||
                               (Base && Base->view().profile().isEstimated()));
  writeCaveats(J, {Base ? &Base->view() : nullptr, &New.view()});
  if (Base)
    J.attributeObject("base", [&] { writeSide(*Base); });
  else
    J.attribute("base", nullptr);
  J.attributeObject("new", [&] { writeSide(New); });
  J.attributeArray("notes", [&] {
    for (const std::string &Note : Notes)
      J.value(textOrNull(Note));
  });
}

void Writer::writeMatch(const Match &M) {
  const bool IsRemoved = Base && M.New.empty();
  const Context &C = *(IsRemoved ? M.Base : M.New).front();
  JsonFrames &Frames = IsRemoved ? BaseFrames : NewFrames;
  J.attribute("match", nameOf(M.Kind));
  Frames.writeFrame(J, "site", (IsRemoved ? *Base : New).view().siteOf(C));
  BaseFrames.writeFrame(J, "base_site",
                        Base && !M.Base.empty()
                            ? Base->view().siteOf(*M.Base.front())
                            : RootNode);
  Frames.writeStack(J, C);
  J.attribute("base_contexts", M.Base.size());
  J.attribute("new_contexts", M.New.size());
  writeCosts(J, [&](const Cost &By) {
    return Change{By, Base ? Base->amountOf(By, M.Base) : std::nullopt,
                  New.amountOf(By, M.New)};
  });
}

static void writeMatches(json::OStream &J, Writer &Common,
                         const Comparison &Both, const DiffReport &Report) {
  const bool OfContexts = Both.GroupedBy == Grouping::Context;
  const std::vector<const Match *> Ranked = Both.rank(Report.SortBy);
  J.attributeArray(OfContexts ? "contexts" : "groups", [&] {
    for (const Match *M :
         ArrayRef(Ranked).take_front(Report.Top.value_or(SIZE_MAX)))
      J.object([&] {
        J.attribute("status", toString(Both.statusOf(*M)));
        if (OfContexts) {
          Common.writeMatch(*M);
          return;
        }
        const View &V = (M->New.empty() ? Both.Base : Both.New).view();
        writeGroupKey(J, V,
                      V.siteOf(*(M->New.empty() ? M->Base : M->New).front()),
                      Both.GroupedBy);
        writeCosts(J, [&](const Cost &By) { return Both.changeOf(By, *M); });
      });
  });
}

void compare::writeJson(raw_ostream &OS, const DiffReport &Report) {
  const Comparison &Both = Report.Both;
  json::OStream J(OS, /*IndentSize=*/2);
  Writer Common(J, &Both.Base, Both.New);
  J.object([&] {
    Common.writeHead(Report.Notes);
    J.attributeObject("totals", [&] {
      writeCosts(J, [&](const Cost &By) { return Both.total(By); });
    });
    if (Both.GroupedBy == Grouping::Context) {
      writeMatches(J, Common, Both, Report);
      return;
    }
    J.attribute("group_by", toString(Both.GroupedBy));
    writeMatches(J, Common, Both, Report);
    writeMatches(J, Common, Comparison(Both.Base, Both.New), Report);
  });
  OS << '\n';
}

static void writeVerdict(json::OStream &J, Writer &Common, const Verdict &V) {
  J.attribute("kind", toString(V.Of.Kind));
  J.attribute("cost", V.Of.By->Name);
  J.attribute("limit", textOrNull(V.Of.Spelling));
  J.attribute("passed", !V.Broken);
  writeNumber(J, "allowed", *V.Of.By, V.Allowed);
  writeChange(J, V.Total);
  J.attributeArray("contexts", [&] {
    for (const Match &M : V.Culprits)
      J.object([&] { Common.writeMatch(M); });
  });
}

void compare::writeJson(raw_ostream &OS, const CheckReport &Report) {
  json::OStream J(OS, /*IndentSize=*/2);
  Writer Common(J, Report.Base, Report.New);
  J.object([&] {
    Common.writeHead(Report.Notes);
    J.attribute("passed",
                std::ranges::none_of(Report.Verdicts, &Verdict::Broken));
    J.attributeArray("budgets", [&] {
      for (const Verdict &V : Report.Verdicts)
        J.object([&] { writeVerdict(J, Common, V); });
    });
  });
  OS << '\n';
}
