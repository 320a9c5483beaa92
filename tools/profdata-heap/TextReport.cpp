//===- TextReport.cpp - `show --format=text` ------------------------------===//

#include "profile/Classify.h"
#include "profile/Units.h"
#include "tools/profdata-heap/Names.h"
#include "tools/profdata-heap/Report.h"
#include "tools/profdata-heap/StackOutline.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/Path.h"
#include <map>
#include <set>

using namespace llvm;
using namespace heapprof;

constexpr size_t DefaultTop = 10;
constexpr size_t PageWidth = 100;
/// A long file name overruns the page sooner than it cuts a function below
/// this.
constexpr size_t MinNameWidth = 30;

static std::string countOf(UInt128 Count, StringRef One, StringRef Many) {
  return (formatCount(Count) + " " + (Count == 1 ? One : Many)).str();
}

static std::string objects(UInt128 Count) {
  return countOf(Count, "object", "objects");
}

template <typename T> static std::string share(T Part, T Whole) {
  if (Whole == 0)
    return formatPercent(0);
  return formatPercent(
      100 * (static_cast<double>(Part) / static_cast<double>(Whole)));
}

/// Cuts the front off \p Name, whose end says the most, to fit \p Width bytes.
static std::string elide(StringRef Name, size_t Width) {
  if (Name.size() <= Width)
    return Name.str();
  auto ContinuesCharacter = [](char Byte) { return (Byte & 0xc0) == 0x80; };
  return ("..." + Name.take_back(Width - 3).drop_while(ContinuesCharacter))
      .str();
}

static std::string describeRun(const Profile &P, const Run &R) {
  std::string Text = (P.string(R.Program) + " (").str();
  if (R.Rank >= 0)
    Text += "rank " + std::to_string(R.Rank) + ", ";
  Text += "pid " + std::to_string(R.Pid);
  if (R.Host != NoString)
    Text += (" on " + P.string(R.Host)).str();
  return escapeForTerminal(Text + ")");
}

static std::string describeRuns(const Profile &P) {
  if (P.Runs.size() == 1) {
    const Run &R = P.Runs.front();
    return describeRun(P, R) +
           (R.Exited ? ", which ran for " : ", dumped after ") +
           formatDuration(R.DurationNs);
  }
  std::set<StringRef> Programs;
  UInt128 Duration = 0;
  for (const Run &R : P.Runs) {
    Programs.insert(P.string(R.Program));
    Duration += R.DurationNs;
  }
  constexpr size_t MostNamed = 3;
  std::string Names = Programs.size() > MostNamed
                          ? formatCount(Programs.size()) + " programs"
                          : escapeForTerminal(join(Programs, ", "));
  return formatCount(P.Runs.size()) + " runs of " + Names + ", " +
         formatDuration(Duration) + " in all";
}

namespace {

class TextWriter {
public:
  TextWriter(raw_ostream &OS, const Profile &P, const ReportOptions &Options)
      : OS(OS), P(P), Options(Options), Classes(P),
        AllExited(std::ranges::all_of(P.Runs, &Run::Exited)) {}

  void writeSummary();
  void writeContexts();

private:
  template <typename Class>
  std::string bytesByClass(Class (Classifier::*Classify)(const Figures &) const,
                           UInt128 TotalBytes) const;
  void writeRow(StringRef Label, const Twine &Text);
  void writeHeading(ArrayRef<const Context *> Shown);
  void findCrowdedLines(ArrayRef<StackOutline> Outlines);
  std::string location(const Frame &F) const;
  void writeFrame(StringRef Label, FrameId Id, size_t Skipped = 0);
  void writeOutline(const StackOutline &Outline);
  void writeFullStack(const Context &C);
  void writeFigures(const Figures &F);

  raw_ostream &OS;
  const Profile &P;
  const ReportOptions &Options;
  Classifier Classes;
  /// Otherwise live objects need not be leaks.
  bool AllExited;
  CostValue TotalCost = 0;
  /// The columns shown for each file and line. One alone goes without saying.
  std::map<std::pair<StringId, uint32_t>, std::set<uint32_t>> Columns;
};

} // namespace

constexpr size_t LabelWidth = 12;

void TextWriter::writeRow(StringRef Label, const Twine &Text) {
  OS << right_justify(Label, LabelWidth - 2) << "  " << Text << '\n';
}

template <typename Class>
std::string
TextWriter::bytesByClass(Class (Classifier::*Classify)(const Figures &) const,
                         UInt128 TotalBytes) const {
  std::map<Class, UInt128> Bytes;
  for (const Context &C : P.Contexts)
    if (C.Stats.Bytes != 0)
      Bytes[(Classes.*Classify)(C.Stats)] += C.Stats.Bytes;
  SmallVector<std::string> Parts;
  for (auto [Kind, Amount] : reverse(Bytes))
    Parts.push_back((share(Amount, TotalBytes) + " " + toString(Kind)).str());
  return join(Parts, ", ");
}

void TextWriter::writeSummary() {
  Totals Sum = P.totals();
  OS << "Heap profile of " << describeRuns(P) << "\n\n";
  writeRow("allocated", formatBytes(Sum.Bytes) + " in " +
                            objects(Sum.Allocations) + ", from " +
                            countOf(P.Contexts.size(), "context", "contexts"));
  writeRow(
      "peak",
      formatBytes(Sum.PeakBytes) +
          (P.Runs.size() > 1 ? ", in " + describeRun(P, *P.peakRun()) : ""));
  writeRow(AllExited ? "leaked" : "still live",
           formatBytes(Sum.LeakedBytes) + " in " + objects(Sum.LeakedObjects));
  writeRow("temporary", objects(Sum.Temporary) + " (" +
                            share(Sum.Temporary, Sum.Allocations) + ")");
  if (Sum.Accesses)
    writeRow("accesses", formatCount(*Sum.Accesses) + ", a mean of " +
                             formatNumber(Classes.meanDensity()) +
                             " per allocated byte");
  else
    writeRow("accesses", std::ranges::any_of(P.Runs, &Run::CountsAccesses)
                             ? "not counted in every run"
                             : "not counted");
  if (Sum.Bytes == 0)
    return;
  writeRow("hotness",
           "by bytes, " + bytesByClass(&Classifier::hotness, Sum.Bytes));
  writeRow("longevity",
           "by bytes, " + bytesByClass(&Classifier::longevity, Sum.Bytes));
}

void TextWriter::findCrowdedLines(ArrayRef<StackOutline> Outlines) {
  auto Note = [&](FrameId Id) {
    const Frame &F = P.Frames[Id];
    Columns[{F.File, F.Line}].insert(F.Column);
  };
  for (const StackOutline &Outline : Outlines) {
    for_each(Outline.Callees, Note);
    for (const OutlineFrame &Caller : Outline.Callers)
      Note(Caller.Id);
  }
}

std::string TextWriter::location(const Frame &F) const {
  if (F.File == NoString) {
    if (F.Function == NoString)
      return ""; // The name says it all.
    return escapeForTerminal("+0x" + utohexstr(F.Offset, /*LowerCase=*/true) +
                             " in " + P.string(F.Module).str());
  }
  StringRef Path = P.string(F.File);
  std::string Text =
      escapeForTerminal(Options.FullStacks ? Path : sys::path::filename(Path));
  if (F.Line != 0)
    Text += ":" + std::to_string(F.Line);
  if (F.Column != 0 &&
      (Options.FullStacks || Columns.at({F.File, F.Line}).size() > 1))
    Text += ":" + std::to_string(F.Column);
  return Text;
}

void TextWriter::writeFrame(StringRef Label, FrameId Id, size_t Skipped) {
  const Frame &F = P.Frames[Id];
  std::string Where = location(F);
  if (!Where.empty())
    Where.insert(0, "  ");
  if (Skipped != 0)
    Where += "  (" + formatCount(Skipped + 1) + " frames up)";
  size_t Taken = std::min(LabelWidth + Where.size(), PageWidth - MinNameWidth);
  writeRow(Label, elide(escapeForTerminal(shortFunctionName(P, F)),
                        PageWidth - Taken) +
                      Where);
}

void TextWriter::writeOutline(const StackOutline &Outline) {
  writeFrame("at", Outline.Callers.front().Id);
  for (FrameId Callee : Outline.Callees)
    writeFrame("via", Callee);
  for (const OutlineFrame &Caller : drop_begin(Outline.Callers))
    writeFrame("from", Caller.Id, Caller.Skipped);
}

void TextWriter::writeFullStack(const Context &C) {
  StringRef Label = "at";
  for (const Node &N : P.stack(C)) {
    const Frame &F = P.frame(N);
    std::string Where = location(F);
    writeRow(std::exchange(Label, "from"),
             escapeForTerminal(fullFunctionName(P, F)) +
                 (Where.empty() ? "" : "  ") + Where +
                 (N.Inlined ? "  (inlined)" : ""));
  }
}

void TextWriter::writeFigures(const Figures &F) {
  std::string Text = objects(F.Allocations);
  if (!F.Size.empty())
    Text += " of " + formatBytes(F.Size.Min);
  if (F.Size.Min < F.Size.Max)
    Text += " to " + formatBytes(F.Size.Max);
  if (F.Allocations > 1 && Options.SortBy.Name != "bytes")
    Text += ", " + formatBytes(F.Bytes) + " in all";
  if (F.BytesAtPeak != 0)
    Text += ", " + formatBytes(F.BytesAtPeak) + " at peak";
  if (F.Temporary != 0)
    Text += ", " + share(F.Temporary, F.Allocations) + " temporary";
  if (F.LeakedObjects != 0)
    Text += ", " + formatBytes(F.LeakedBytes) +
            (AllExited ? " leaked" : " still live");
  OS << Text << '\n';
}

void TextWriter::writeHeading(ArrayRef<const Context *> Shown) {
  const Cost &By = Options.SortBy;
  OS << "\nTop " << formatCount(Shown.size()) << " of "
     << countOf(P.Contexts.size(), "context", "contexts") << " by "
     << By.Description;
  if (By.Additive) {
    CostValue ShownCost = 0;
    for (const Context *C : Shown)
      ShownCost += By.Measure(C->Stats).value_or(0);
    OS << ", with " << share(ShownCost, TotalCost) << " of the total";
  }
  OS << '\n';
}

void TextWriter::writeContexts() {
  const Cost &By = Options.SortBy;
  if (Options.Top == 0)
    return;
  std::vector<const Context *> Shown =
      rankContexts(P, By, Options.Top.value_or(DefaultTop));
  auto CostOf = [&](const Context *C) {
    return By.Measure(C->Stats).value_or(0);
  };
  erase_if(Shown, [&](const Context *C) { return CostOf(C) == 0; });
  if (Shown.empty()) {
    OS << "\nNo context has any " << By.Description << ".\n";
    return;
  }
  for (const Context &C : P.Contexts)
    TotalCost += CostOf(&C);
  writeHeading(Shown);

  std::vector<StackOutline> Outlines = outlineStacks(P, Shown);
  findCrowdedLines(Outlines);
  for (auto [Index, C, Outline] : enumerate(Shown, Outlines)) {
    OS << "\n#" << Index + 1 << "  " << By.Format(CostOf(C));
    if (By.Additive)
      OS << " (" << share(CostOf(C), TotalCost) << ")";
    OS << ": ";
    writeFigures(C->Stats);
    if (C->Kind == StackKind::Overflow)
      writeRow("at", "(all stacks past the runtime's limit on contexts)");
    else if (C->Leaf == RootNode)
      writeRow("at", "(unknown stack)");
    else if (Options.FullStacks)
      writeFullStack(*C);
    else
      writeOutline(Outline);
    if (C->Kind == StackKind::Truncated)
      writeRow("from", "(outer frames were not recorded)");
    else if (C->Kind == StackKind::Folded)
      writeRow("from", "(repeats of recursive calls were left out)");
    writeRow(toString(Classes.hotness(C->Stats)),
             Classes.hotnessReason(C->Stats));
    writeRow(toString(Classes.longevity(C->Stats)),
             Classes.longevityReason(C->Stats));
  }
}

void heapprof::writeTextReport(raw_ostream &OS, const Profile &P,
                               const ReportOptions &Options) {
  TextWriter Writer(OS, P, Options);
  Writer.writeSummary();
  Writer.writeContexts();
}
