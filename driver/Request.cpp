//===- Request.cpp - What the -fheap-profile flags ask for ----------------===//

#include "driver/Request.h"

#include "driver/CommandLine.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

#include <array>

using namespace llvm;

namespace heapprof::driver {

namespace {

struct Flag {
  /// Ends in '=' if the flag takes a value.
  StringLiteral Spelling;
  Error (*Apply)(Request &Req, StringRef Value);
};

} // namespace

template <typename T, typename U> static Error set(T &Field, U Value) {
  Field = Value;
  return Error::success();
}

static Error setInstrument(Request &Req, bool Instrument) {
  Req.Detail = Req.Sampled = false;
  return set(Req.Instrument, Instrument);
}

static Error setMode(Request &Req, StringRef Mode) {
  if (Mode != "detail" && Mode != "sampled")
    return createStringError(
        "expected 'detail', 'sampled', or plain '-fheap-profile'");
  Req.Instrument = true;
  Req.Sampled = Mode == "sampled";
  return set(Req.Detail, !Req.Sampled);
}

static Error setUpdate(Request &Req, StringRef Update) {
  if (Update != "single" && Update != "atomic")
    return createStringError("expected 'single' or 'atomic'");
  return set(Req.AtomicUpdates, Update == "atomic");
}

static Error setAllocator(Request &Req, StringRef Allocator) {
  if (!is_contained({"system", "mimalloc", "jemalloc", "hot-cold-new"},
                    Allocator))
    return createStringError(
        "expected 'system', 'mimalloc', 'jemalloc' or 'hot-cold-new'");
  return set(Req.Allocator, Allocator);
}

static Error setAlignment(Request &Req, StringRef Alignment) {
  if (Alignment != "8" && Alignment != "16")
    return createStringError("expected '8' or '16'");
  return set(Req.AlignsTo8, Alignment == "8");
}

static Error setHotColdValues(Request &Req, StringRef List) {
  const auto Parts = split(List, ',');
  Req.HotColdValues.assign(Parts.begin(), Parts.end());
  const auto IsByte = [](StringRef Text) {
    uint8_t Value = 0;
    return to_integer(Text, Value, 10);
  };
  if (Req.HotColdValues.size() != 3 || !all_of(Req.HotColdValues, IsByte))
    return createStringError("expected COLD,NOTCOLD,HOT, each from 0 to 255");
  return Error::success();
}

static Error addIgnoreList(Request &Req, StringRef Path) {
  Req.IgnoreLists.push_back(Path);
  return Error::success();
}

static constexpr auto Flags = std::to_array<Flag>({
    {"-fheap-profile",
     [](Request &Req, StringRef) { return setInstrument(Req, true); }},
    {"-fno-heap-profile",
     [](Request &Req, StringRef) { return setInstrument(Req, false); }},
    {"-fheap-profile=", setMode},
    {"-fheap-profile-update=", setUpdate},
    {"-fheap-profile-ignorelist=", addIgnoreList},
    {"-fheap-profile-use=",
     [](Request &Req, StringRef Path) { return set(Req.Profile, Path); }},
    {"-fno-heap-profile-use",
     [](Request &Req, StringRef) { return set(Req.Profile, ""); }},
    {"-fheap-profile-allocator=", setAllocator},
    {"-fheap-profile-align=", setAlignment},
    {"-fheap-profile-hot-cold-values=", setHotColdValues},
});

static Error applyFlag(Request &Req, StringRef Arg) {
  const StringRef Value = Arg.split('=').second;
  const StringRef Spelling = Arg.drop_back(Value.size());
  const Flag &Nearest = *min_element(Flags, [&](const Flag &A, const Flag &B) {
    return Spelling.edit_distance(A.Spelling) <
           Spelling.edit_distance(B.Spelling);
  });

  if (Nearest.Spelling != Spelling)
    return createStringError("unknown argument '" + Arg + "'; did you mean '" +
                             Nearest.Spelling + Value + "'?");
  if (Arg.ends_with("=") && Value.empty())
    return createStringError("missing value after '" + Arg + "'");
  if (Error E = Nearest.Apply(Req, Value))
    return createStringError("invalid argument '" + Arg +
                             "': " + toString(std::move(E)));
  return Error::success();
}

static Error checkReadable(StringRef What, StringRef Path) {
  int FD = -1;
  std::error_code EC = sys::fs::is_directory(Path)
                           ? std::make_error_code(std::errc::is_a_directory)
                           : sys::fs::openFileForRead(Path, FD);
  if (!EC)
    EC = sys::fs::closeFile(FD);
  if (EC)
    return createStringError("cannot read " + What + " '" + Path +
                             "': " + EC.message());
  return Error::success();
}

Expected<Request> readRequest(const CommandLine &Line) {
  Request Req;
  for (const StringRef Arg : Line.ownFlags())
    if (Error E = applyFlag(Req, Arg))
      return std::move(E);

  if (!Req.Instrument)
    Req.IgnoreLists.clear();
  for (const StringRef Path : Req.IgnoreLists)
    if (Error E = checkReadable("ignore list", Path))
      return std::move(E);
  if (Req.usesProfile())
    if (Error E = checkReadable("heap profile", Req.Profile))
      return std::move(E);
  return Req;
}

} // namespace heapprof::driver
