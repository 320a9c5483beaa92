//===- Screen.cpp - The lines of a live view ------------------------------===//

#include "tools/profdata-heap/top/Screen.h"
#include "profile/analysis/Names.h"
#include "profile/model/Units.h"
#include "tools/profdata-heap/text/Printer.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include <cmath>

using namespace llvm;
using namespace heapprof;
using namespace heapprof::top;

StringRef top::toString(Order By) {
  constexpr StringLiteral Names[] = {"live", "growth", "allocs/s", "allocs",
                                     "accesses"};
  return Names[to_underlying(By)];
}

static UInt128 magnitude(double Value) {
  return static_cast<UInt128>(std::round(std::abs(Value)));
}

/// "1,234" or "12.3M"
static std::string formatShortCount(double Count) {
  if (Count < 1e6)
    return Count < 10 ? formatNumber(Count) : formatCount(magnitude(Count));
  StringRef Units = "MGTPE";
  Count /= 1e6;
  for (; Count >= 999.5 && Units.size() > 1; Units = Units.drop_front())
    Count /= 1000;
  return formatNumber(Count) + Units.front();
}

static std::string format(const Sites &All, const Activity &Stats, Order What) {
  const double Value = Stats.valueFor(What);
  if (!All.hasChanges() && (What == Order::Growth || What == Order::Rate))
    return "-";
  if (What != Order::Live && What != Order::Growth)
    return formatShortCount(Value);
  const bool HasSign = What == Order::Growth && Value != 0;
  return (HasSign ? std::string(Value < 0 ? "-" : "+") : "") +
         formatBytes(magnitude(Value));
}

static SmallVector<Order> columnsOf(const Sites &All) {
  SmallVector<Order> Columns = {Order::Live, Order::Growth, Order::Rate,
                                Order::Allocations};
  if (All.run().CountsAccesses)
    Columns.push_back(Order::Accesses);
  return Columns;
}

static std::string cell(StringRef Text, Order Column) {
  const size_t Width = Column <= Order::Growth ? 11 : 10;
  return std::string(Width - std::min(Width - 1, Text.size()), ' ') +
         Text.str();
}

std::vector<std::string> top::describeProcess(const Sites &All) {
  const Run &R = All.run();
  const Activity &Total = All.total();
  std::vector<std::string> Lines = {
      formatv("{0}, pid {1}, profiled for {2}{3}",
              escapeForTerminal(All.view().profile().string(R.Program)), R.Pid,
              formatDuration(All.elapsedNs()),
              R.Estimated ? "; estimated from samples" : ""),
      formatv("resident {0}   live {1}   peak {2}   growth {3}",
              R.Resident ? formatBytes(R.Resident->Last.Resident) : "-",
              format(All, Total, Order::Live), formatBytes(R.PeakBytes),
              format(All, Total, Order::Growth)),
      formatv("allocations {0}   rate {1}",
              formatCount(magnitude(Total.Allocations)),
              All.hasChanges()
                  ? format(All, Total, Order::Rate) + "/s, " +
                        formatBytes(magnitude(Total.ByteRate)) + "/s"
                  : "-")};
  if (R.CountsAccesses)
    Lines.back() += "   accesses " + format(All, Total, Order::Accesses);
  for (const Caveat &Each : All.view().caveats())
    Lines.push_back("caveat: " + escapeForTerminal(Each.Message));
  return Lines;
}

std::string top::describeColumns(const Sites &All, Order By) {
  std::string Line;
  for (const Order Column : columnsOf(All))
    Line += cell((Column == By ? "*" : "") + toString(Column).str(), Column);
  return Line + "  site";
}

static std::string describeCall(const View &V, NodeId Call, size_t Room) {
  if (Call == RootNode)
    return "(unknown stack)";
  const Node &N = V.profile().Nodes[Call];
  const std::string Place = describePlace(V.profile(), V.profile().frame(N));
  std::string Name = escapeForTerminal(V.frames().shortName(N.Callee));
  // The end of a name says the most.
  constexpr size_t MinName = 16;
  const size_t Most =
      std::max(Room, Place.size() + 2 + MinName) - Place.size() - 2;
  if (Name.size() > Most)
    Name = ".." + StringRef(Name)
                      .take_back(Most - 2)
                      .drop_while([](char C) { return (C & 0xc0) == 0x80; })
                      .str();
  return Place.empty() ? Name : Name + "  " + Place;
}

std::string top::describeSite(const Sites &All, const Site &Row, size_t Width) {
  std::string Line;
  for (const Order Column : columnsOf(All))
    Line += cell(format(All, Row.Stats, Column), Column);
  Line += "  ";
  return Line + describeCall(All.view(), Row.Call,
                             Width - std::min(Width, Line.size()));
}

std::vector<std::string> top::describeStack(const Sites &All, const Site &Row,
                                            size_t Index) {
  const auto &[C, Stats] = Row.Stacks[Index];
  std::vector<std::string> Lines = {
      formatv("stack {0} of {1}:", Index + 1, Row.Stacks.size())};
  for (const Order Column : columnsOf(All))
    Lines[0] +=
        "  " + toString(Column).str() + " " + format(All, Stats, Column);
  const View &V = All.view();
  const NodeId Marked = V.siteOf(*C);
  for (NodeId Call = C->Leaf; Call != RootNode;
       Call = V.profile().Nodes[Call].Caller)
    Lines.push_back((Call == Marked ? "> " : "  ") +
                    describeCall(V, Call, SIZE_MAX));
  if (C->Kind == StackKind::Overflow)
    Lines.emplace_back("  (all stacks past the runtime's limit on contexts)");
  else if (C->Kind != StackKind::Complete)
    Lines.emplace_back("  (some frames were not recorded)");
  return Lines;
}
