//===- NoAttaching.cpp - Refusals where attach/ has no port ---------------===//
//
// This takes the place of `top` and of `record --pid`. Both make a thread of
// another process call the runtime, which needs a port of attach/Machine.h.
//
//===----------------------------------------------------------------------===//

#include "tools/profdata-heap/attach/Recording.h"
#include "tools/profdata-heap/commands/Command.h"

using namespace llvm;
using namespace heapprof;

static Error refuse(StringRef What) {
  return createStringError(
      What + " attaches to a running process, which works only on x86-64; "
             "start the program with 'profdata-heap record', and set "
             "HEAPPROF_OPTIONS=dump_interval_ms=1000 for profiles as it runs");
}

Error attach::recordProcess(const RecordingOptions &) {
  return refuse("--pid");
}

namespace {

class TopCommand final : public Command {
public:
  TopCommand()
      : Command("top", "Watch the heap of a running program (x86-64 only)",
                "") {}

  Error run() override { return refuse("top"); }

private:
  cl::list<std::string> Options{cl::Sink, cl::sub(Sub)};
  cl::list<std::string> Words{cl::Positional, cl::sub(Sub)};
};

} // namespace

std::unique_ptr<Command> heapprof::createTopCommand() {
  return std::make_unique<TopCommand>();
}
