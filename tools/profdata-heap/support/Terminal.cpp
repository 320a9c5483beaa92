//===- Terminal.cpp - Colour, progress and messages -----------------------===//

#include "tools/profdata-heap/support/Terminal.h"
#include "profile/analysis/Names.h"
#include "profile/model/Units.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;
using namespace heapprof;

/// The length of the progress line on the screen.
static size_t ProgressWidth = 0;

static void eraseProgress() {
  if (ProgressWidth != 0)
    errs() << '\r' + std::string(std::exchange(ProgressWidth, 0), ' ') + '\r';
}

bool heapprof::wantsColor(const raw_ostream &OS) {
  return OS.has_colors() &&
         sys::Process::GetEnv("NO_COLOR").value_or("").empty();
}

void heapprof::printWarning(StringRef Message) {
  eraseProgress();
  WithColor::warning(errs(), ToolName, !wantsColor(errs()))
      << escapeForTerminal(Message) << '\n';
}

void heapprof::printError(StringRef Message) {
  eraseProgress();
  WithColor::error(errs(), ToolName, !wantsColor(errs()))
      << escapeForTerminal(Message) << '\n';
}

Progress::~Progress() { eraseProgress(); }

void Progress::update(StringRef Activity, size_t Done, size_t Total) {
  if (Clock::now() < Due || !errs().is_displayed())
    return;
  Due = Clock::now() + std::chrono::milliseconds(100);
  const std::string Text = (ToolName + ": " + Activity + " " +
                            formatCount(Done) + " of " + formatCount(Total))
                               .str();
  eraseProgress();
  errs() << Text;
  ProgressWidth = Text.size();
}
