//===- Top.cpp - The `top` command ----------------------------------------===//

#include "tools/profdata-heap/commands/Command.h"
#include "tools/profdata-heap/support/Output.h"
#include "tools/profdata-heap/top/Child.h"
#include "tools/profdata-heap/top/Screen.h"
#include "tools/profdata-heap/top/Session.h"
#include "llvm/ADT/StringExtras.h"
#include <thread>
#include <unistd.h>

using namespace llvm;
using namespace heapprof;
using namespace heapprof::top;
using namespace std::chrono_literals;

constexpr StringLiteral TopExamples = R"(
EXAMPLES:
  profdata-heap top 1234
  profdata-heap top --once --sort=growth --interval=10 1234
  profdata-heap top -- ./server --port 8080
)";

/// The size of the screen that --once prints.
constexpr size_t NumRows = 20;
constexpr size_t Width = 120;

namespace {

class TopCommand final : public Command {
public:
  TopCommand()
      : Command("top", "Watch the heap of a running program", TopExamples) {}

  Error run() override {
    if (Words.empty())
      return createStringError("nothing to watch: give a pid, or a program "
                               "after --");
    if (!(Interval >= 0.05 && Interval <= 86400))
      return createStringError("--interval: expected 0.05 to 86400 seconds");
    if (!Once && (isatty(STDIN_FILENO) == 0 || isatty(STDOUT_FILENO) == 0))
      return createStringError("a live view needs a terminal; pass --once");
    if (pid_t Pid = 0; to_integer(Words.front(), Pid, 10)) {
      if (Words.size() > 1)
        return createStringError("only one process can be watched");
      return watch(Pid, /*IsOurs=*/false);
    }

    Expected<Child> Program = Child::start(Words, /*HidesTerminal=*/!Once);
    if (!Program)
      return Program.takeError();
    Error Outcome = watch(Program->pid(), /*IsOurs=*/true);
    if (const int Status = Program->finish(); Status != 0 && !Outcome)
      std::exit(Status);
    return Outcome;
  }

private:
  Watcher::Clock::duration interval() const {
    return duration_cast<Watcher::Clock::duration>(Interval.getValue() * 1s);
  }

  Error watch(pid_t Pid, bool IsOurs) const {
    Watcher Source(Pid, IgnoresSeccomp);
    Error Outcome = show(Source, IsOurs);
    for_each(Source.Warnings, printWarning);
    return Outcome;
  }

  Error takeFirstDump(Watcher &Source, bool IsOurs) const {
    // A program of ours may still be starting.
    const auto Deadline = Watcher::Clock::now() + (IsOurs ? 10s : 0s);
    while (Error E = Source.refresh()) {
      if (Source.hasEnded() || Watcher::Clock::now() >= Deadline)
        return E;
      consumeError(std::move(E));
      std::this_thread::sleep_for(10ms);
    }
    if (By == Order::Accesses && !Source.Figures.run().CountsAccesses)
      return createStringError("--sort=accesses: they are counted only in a "
                               "build with -fheap-profile");
    return Error::success();
  }

  Error show(Watcher &Source, bool IsOurs) const {
    if (Error E = takeFirstDump(Source, IsOurs)) {
      if (!IsOurs || !Source.hasEnded())
        return E;
      consumeError(std::move(E));
      printWarning("the program ended before it could be watched");
      return Error::success();
    }
    return Once ? printOnce(Source)
                : runSession(Source, {By, interval(), IsOurs});
  }

  Error printOnce(Watcher &Source) const {
    std::this_thread::sleep_for(interval());
    if (Error E = Source.refresh())
      printWarning(toString(std::move(E)) + ", so this is its first dump");
    Sites &All = Source.Figures;
    All.sort(By);
    return writeOutput("-", [&](raw_ostream &OS) {
      OS << join(describeProcess(All), "\n") << '\n';
      if (!Source.NoteOnChildren.empty())
        OS << Source.NoteOnChildren << '\n';
      OS << '\n' << describeColumns(All, By) << '\n';
      for (const Site &Row : All.rows().take_front(NumRows))
        OS << describeSite(All, Row, Width) << '\n';
    });
  }

  cl::opt<bool> Once{
      "once", cl::desc("Print one screen as plain text, after one interval"),
      cl::sub(Sub)};
  cl::opt<Order> By{
      "sort", cl::desc("Rank the sites by"), cl::init(Order::Live),
      cl::values(
          clEnumValN(Order::Live, "live", "Live bytes"),
          clEnumValN(Order::Growth, "growth",
                     "Live bytes gained since the view began"),
          clEnumValN(Order::Rate, "rate", "Allocations a second"),
          clEnumValN(Order::Allocations, "allocations", "Allocations so far"),
          clEnumValN(Order::Accesses, "accesses", "Accesses so far")),
      cl::sub(Sub)};
  cl::opt<double> Interval{
      "interval", cl::value_desc("seconds"), cl::init(1),
      cl::desc("Refresh this often, instead of each second"), cl::sub(Sub)};
  cl::opt<bool> IgnoresSeccomp{
      "ignore-seccomp",
      cl::desc("Watch even if the process filters system calls"), cl::sub(Sub)};
  cl::list<std::string> Words{cl::Positional,
                              cl::desc("<pid> | -- <program> <argument>..."),
                              cl::sub(Sub)};
};

} // namespace

std::unique_ptr<Command> heapprof::createTopCommand() {
  return std::make_unique<TopCommand>();
}
