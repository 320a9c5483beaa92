//===- Options.cpp - What the environment asks of the runtime -------------===//

#include "runtime/support/Options.h"

#include "runtime/os/Signals.h"
#include "runtime/support/Diagnostics.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <string_view>

extern "C" [[gnu::weak, gnu::visibility("default")]] const char *
defaultOptions() asm("heapprof_default_options");

namespace heapprof::rt {

using std::string_view;

/// Where the settings that are being read come from, for warnings.
static const char *Source;

/// Removes the text up to and including \p Separator, and returns that before.
static string_view takeUntil(string_view &Rest, char Separator) {
  const string_view Head(Rest.data(),
                         std::min(Rest.find(Separator), Rest.size()));
  Rest.remove_prefix(std::min(Head.size() + 1, Rest.size()));
  return Head;
}

static string_view trim(string_view Word) {
  constexpr string_view Blanks = " \t\r\n";
  Word.remove_prefix(std::min(Word.find_first_not_of(Blanks), Word.size()));
  return {Word.data(), Word.find_last_not_of(Blanks) + 1};
}

static string_view variable(const char *const *Environment, string_view Name) {
  for (; Environment && *Environment; ++Environment)
    if (string_view Entry = *Environment; takeUntil(Entry, '=') == Name)
      return Entry;
  return {};
}

static std::optional<uint64_t> parseNumber(string_view Digits) {
  uint64_t Number = 0;
  const auto [End, Error] =
      std::from_chars(Digits.begin(), Digits.end(), Number);
  if (Error != std::errc() || End != Digits.end())
    return std::nullopt;
  return Number;
}

template <typename... Ts>
static void reject(string_view Key, string_view Value, const Ts &...Expected) {
  say("warning: ", Source, ": ignoring '", Key, '=', Value, "': expected ",
      Expected...);
}

static void parse(string_view Key, string_view Value, bool &Option) {
  if (Value.empty() || Value == "1" || Value == "true")
    Option = true;
  else if (Value == "0" || Value == "false")
    Option = false;
  else
    reject(Key, Value, "0 or 1");
}

/// 0 turns sampling off.
static void parse(string_view Key, string_view Value, ByteCount &Option) {
  if (const uint64_t Number = parseNumber(Value).value_or(UINT64_MAX);
      Number <= ByteCount::Max)
    Option = {Number};
  else
    reject(Key, Value, "a number of bytes, such as 524288");
}

/// 0 undoes an earlier setting.
static void parse(string_view Key, string_view Value, Milliseconds &Option) {
  if (const uint64_t Number = parseNumber(Value).value_or(UINT64_MAX);
      Number <= Milliseconds::Max)
    Option = {Number};
  else
    reject(Key, Value, "a number from 1 to ", Milliseconds::Max);
}

template <uint64_t Max>
static void parse(string_view Key, string_view Value, Limit<Max> &Option) {
  const uint64_t Number = parseNumber(Value).value_or(0);
  if (Number >= 1 && Number <= Max)
    Option = {Number};
  else
    reject(Key, Value, "a number from 1 to ", Max);
}

/// 0 undoes an earlier setting.
static void parse(string_view Key, string_view Value, SignalNumber &Option) {
  const uint64_t Number =
      parseNumber(Value).value_or(os::signalNamed(Value).value_or(0));
  const auto Signal = static_cast<int>(std::min<uint64_t>(Number, NSIG));
  // Returning from a fault would only raise it again.
  const std::array Unfit = {0,      SIGKILL, SIGSTOP, SIGSEGV, SIGBUS,
                            SIGILL, SIGFPE,  SIGABRT, NSIG};
  if (Value == "0" || (std::ranges::count(Unfit, Signal) == 0 &&
                       (Signal <= SIGSYS || Signal >= SIGRTMIN)))
    Option = {Signal};
  else
    reject(Key, Value, "a signal that can be caught, such as USR2 or 12");
}

static void parse(string_view Key, string_view Value, PathText &Option) {
  if (Value.empty() || PathText(Value).wasCut())
    reject(Key, Value, "a path");
  else
    Option.assign(Value);
}

static void set(Options &To, string_view Name, string_view Value) {
#define OPTION(Type, Member, Key, Default, Help)                               \
  if (Name == (Key))                                                           \
    return parse(Name, Value, To.Member);
#include "runtime/support/Options.def"
  say("warning: ", Source, ": unknown option '", Name,
      "'; HEAPPROF_OPTIONS=help lists them");
}

static void setAll(Options &To, string_view Settings, const char *From) {
  Source = From;
  while (!Settings.empty()) {
    string_view Value = trim(takeUntil(Settings, ':'));
    if (Value.empty())
      continue;
    const string_view Key = trim(takeUntil(Value, '='));
    set(To, Key, trim(Value));
  }
}

/// `profdata-heap record` passes its output apart, as that may hold a colon. If
/// its user named none, the program's own default comes first.
static void setRecordedOutput(PathText &Output,
                              const char *const *Environment) {
  Source = "HEAPPROF_RECORD_OUTPUT";
  if (const string_view Path = variable(Environment, Source);
      !Path.empty() &&
      (string_view(Output).empty() ||
       variable(Environment, "HEAPPROF_RECORD_FALLBACK").empty()))
    parse("output", Path, Output);
}

static void printHelp() {
  say("HEAPPROF_OPTIONS=key=value:key=value takes these keys:");
#define OPTION(Type, Member, Key, Default, Help)                               \
  say("  " Key ": " Help, sizeof #Default > 1 ? " (default " #Default ")" : "");
#include "runtime/support/Options.def"
}

void Options::read(const char *const *Environment) {
  // A launcher's own variable comes before that of the scheduler it runs under.
  for (const char *Name : {"PMIX_RANK", "OMPI_COMM_WORLD_RANK", "PMI_RANK",
                           "PALS_RANKID", "ALPS_APP_PE", "SLURM_PROCID"})
    if (!Rank)
      Rank = parseNumber(variable(Environment, Name));

  if (&defaultOptions != nullptr)
    if (const char *Settings = defaultOptions())
      setAll(*this, Settings, "heapprof_default_options");
  if (!os::isPrivileged()) {
    setRecordedOutput(Output, Environment);
    setAll(*this, variable(Environment, "HEAPPROF_OPTIONS"),
           "HEAPPROF_OPTIONS");
  }
  if (Help)
    printHelp();
}

} // namespace heapprof::rt
