//===- Session.cpp - A live view on a terminal ----------------------------===//

#include "tools/profdata-heap/top/Session.h"
#include "profile/analysis/Names.h"
#include "tools/profdata-heap/top/Screen.h"
#include "llvm/Support/ConvertUTF.h"
#include <clocale>
#include <csignal>
#include <poll.h>

#define NCURSES_NOMACROS
#include <curses.h>

using namespace llvm;
using namespace heapprof;
using namespace heapprof::top;
using namespace std::chrono_literals;

static volatile std::sig_atomic_t IsInterrupted = 0;

constexpr int Escape = 27;

namespace {

class Session {
public:
  Session(Watcher &Source, const SessionOptions &Options)
      : Source(Source), Options(Options), All(Source.Figures), By(Options.By) {}

  void run();

private:
  using Clock = Watcher::Clock;

  void refreshFigures();
  void sortBy(Order Wanted);
  /// Returns false to quit.
  bool handle(int Key);
  void moveBy(int Lines);
  void select(size_t Row);

  void draw();
  void drawSites();
  void drawStack();
  /// Draws the next line.
  void put(StringRef Text, attr_t Style = A_NORMAL);
  /// Draws as many lines as it takes, breaking them between words.
  void putWrapped(StringRef Text, attr_t Style);
  /// The lines that are left above the last.
  size_t room() const { return std::max(LINES - 1 - NextLine, 1); }

  Watcher &Source;
  const SessionOptions &Options;
  Sites &All;
  Order By;
  bool IsPaused = false;
  bool HasEnded = false;
  /// Why the figures are not up to date.
  std::string Trouble;
  Clock::time_point NextRefresh = Clock::now();

  size_t Selected = 0;
  size_t FirstRow = 0;
  /// Set while one of the stacks of the selected site is shown.
  std::optional<size_t> OpenStack;
  size_t FirstFrame = 0;
  int NextLine = 0;
};

} // namespace

void Session::select(size_t Row) {
  Selected = std::min(Row, std::max<size_t>(All.rows().size(), 1) - 1);
}

void Session::refreshFigures() {
  // The cursor follows a site that the user has chosen, or else stays on top.
  std::optional<uint64_t> Followed;
  if (Selected != 0 || OpenStack)
    Followed = All.rows()[Selected].Key;
  Trouble = toString(Source.refresh());
  HasEnded = Source.hasEnded();
  All.sort(By);
  const auto *Found =
      find_if(All.rows(), [&](const Site &Row) { return Row.Key == Followed; });
  select(Found != All.rows().end() ? Found - All.rows().begin() : 0);
  if (Found == All.rows().end())
    OpenStack.reset();
  NextRefresh =
      Clock::now() + (All.isEmpty() ? 100ms : Source.period(Options.Interval));
}

void Session::sortBy(Order Wanted) {
  if (Wanted == Order::Accesses &&
      (All.isEmpty() || !All.run().CountsAccesses)) {
    Trouble = "accesses are counted only in a build with -fheap-profile";
    return;
  }
  By = Wanted;
  All.sort(By);
  OpenStack.reset();
  select(0);
}

void Session::moveBy(int Lines) {
  const auto Moved = [=](size_t From) {
    return std::max<int64_t>(static_cast<int64_t>(From) + Lines, 0);
  };
  if (OpenStack)
    FirstFrame = Moved(FirstFrame);
  else
    select(Moved(Selected));
}

bool Session::handle(int Key) {
  constexpr StringLiteral KeysOfOrders = "lgrac";
  if (Key > 0 && Key < KEY_MIN && KeysOfOrders.contains(static_cast<char>(Key)))
    sortBy(static_cast<Order>(KeysOfOrders.find(static_cast<char>(Key))));
  switch (Key) {
  case 'p':
  case ' ':
    IsPaused = !IsPaused;
    break;
  case KEY_UP:
  case 'k':
    moveBy(-1);
    break;
  case KEY_DOWN:
  case 'j':
    moveBy(1);
    break;
  case KEY_PPAGE:
    moveBy(-LINES / 2);
    break;
  case KEY_NPAGE:
    moveBy(LINES / 2);
    break;
  case KEY_HOME:
    moveBy(INT_MIN);
    break;
  case KEY_END:
    moveBy(INT_MAX);
    break;
  case '\n':
  case KEY_ENTER:
    OpenStack = valueIf<size_t>(!OpenStack && !All.rows().empty(), 0);
    FirstFrame = 0;
    break;
  case KEY_LEFT:
  case KEY_RIGHT:
    if (OpenStack) {
      const size_t Count = All.rows()[Selected].Stacks.size();
      OpenStack = (*OpenStack + (Key == KEY_LEFT ? Count - 1 : 1)) % Count;
    }
    break;
  case Escape:
  case KEY_BACKSPACE:
    OpenStack.reset();
    break;
  default:
    break;
  }
  return Key != 'q';
}

void Session::put(StringRef Text, attr_t Style) {
  std::wstring Wide;
  ConvertUTF8toWide(Text, Wide);
  if (wmove(stdscr, NextLine++, 0) == ERR)
    return;
  // Unlike adding, inserting cuts a line that is too long.
  wins_nwstr(stdscr, Wide.data(),
             std::min(static_cast<int>(Wide.size()), COLS));
  wchgat(stdscr, -1, Style, 0, nullptr);
}

void Session::putWrapped(StringRef Text, attr_t Style) {
  while (std::cmp_greater(Text.size(), COLS)) {
    const size_t Break = Text.take_front(COLS + 1).rfind(' ');
    if (Break == StringRef::npos)
      break;
    put(Text.take_front(Break), Style);
    Text = Text.drop_front(Break).ltrim();
  }
  put(Text, Style);
}

void Session::drawSites() {
  put(describeColumns(All, By), A_BOLD | A_UNDERLINE);
  const size_t Room = room();
  FirstRow = std::min(FirstRow, std::max(All.rows().size(), Room) - Room);
  FirstRow =
      std::clamp(FirstRow, std::max(Selected + 1, Room) - Room, Selected);
  for (size_t Row = FirstRow;
       Row < std::min(FirstRow + Room, All.rows().size()); ++Row)
    put(describeSite(All, All.rows()[Row], COLS),
        Row == Selected ? A_REVERSE : A_NORMAL);
}

void Session::drawStack() {
  const Site &Row = All.rows()[Selected];
  const std::vector<std::string> Lines = describeStack(
      All, Row, std::min(OpenStack.value_or(0), Row.Stacks.size() - 1));
  put(Lines.front(), A_BOLD | A_UNDERLINE);
  const ArrayRef<std::string> Frames = ArrayRef(Lines).drop_front();
  const size_t Room = room();
  FirstFrame = std::min(FirstFrame, std::max(Frames.size(), Room) - Room);
  for (const std::string &Line : Frames.drop_front(FirstFrame).take_front(Room))
    put(Line, Line.starts_with('>') ? A_BOLD : A_NORMAL);
}

void Session::draw() {
  werase(stdscr);
  NextLine = 0;
  if (All.isEmpty()) {
    put("waiting for the program to start");
  } else {
    std::vector<std::string> Lines = describeProcess(All);
    if (HasEnded || IsPaused)
      Lines.front() += HasEnded ? "  [ended]" : "  [paused]";
    if (!Source.NoteOnChildren.empty())
      Lines.push_back(Source.NoteOnChildren);
    put(Lines.front(), A_BOLD);
    for (const std::string &Line : drop_begin(Lines))
      putWrapped(Line, A_NORMAL);
    putWrapped(HasEnded ? "" : escapeForTerminal(Trouble), A_BOLD);
    OpenStack ? drawStack() : drawSites();
  }
  NextLine = LINES - 1;
  wmove(stdscr, NextLine, 0);
  wclrtoeol(stdscr);
  const std::string Keys =
      OpenStack ? "Enter back  Left/Right other stacks  Up/Down scroll"
                : "l live g growth r rate a allocs c accesses  Enter stack";
  put(Keys + "  p pause  q " + (Options.OwnsProcess ? "end program" : "quit"),
      A_REVERSE);
  wrefresh(stdscr);
}

void Session::run() {
  if (!All.isEmpty())
    NextRefresh += Source.period(Options.Interval);
  All.sort(By);
  for (bool IsStale = true; IsInterrupted == 0;) {
    if (!IsPaused && !HasEnded && Clock::now() >= NextRefresh) {
      refreshFigures();
      IsStale = true;
    }
    if (Options.OwnsProcess && Source.hasEnded())
      return;
    if (IsStale)
      draw();
    const int Key = wgetch(stdscr);
    IsStale = Key != ERR;
    // On a terminal that has gone, wgetch fails at once.
    pollfd Input = {0, 0, 0};
    if (Key == ERR ? poll(&Input, 1, 0) > 0 : !handle(Key))
      return;
  }
}

Error top::runSession(Watcher &Source, const SessionOptions &Options) {
  // The process must get its thread back first, and the user their terminal.
  for (const int Signal : {SIGINT, SIGTERM, SIGHUP, SIGQUIT})
    std::signal(Signal, [](int) { IsInterrupted = 1; });
  std::setlocale(LC_CTYPE, "");
  SCREEN *Terminal = newterm(nullptr, stdout, stdin);
  if (!Terminal)
    return createStringError("this terminal is unknown; set TERM, or pass "
                             "--once");
  cbreak();
  noecho();
  curs_set(0);
  keypad(stdscr, true);
  set_escdelay(50);
  wtimeout(stdscr, 50);
  Session(Source, Options).run();
  endwin();
  delscreen(Terminal);
  for (const int Signal : {SIGINT, SIGTERM, SIGHUP, SIGQUIT})
    std::signal(Signal, SIG_DFL);
  return Error::success();
}
