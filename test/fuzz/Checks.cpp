//===- Checks.cpp - What holds for any profile that was accepted ----------===//

#include "test/fuzz/Checks.h"
#include "profile/MergedFile.h"
#include "tools/profdata-heap/MemProfYaml.h"
#include "tools/profdata-heap/Report.h"
#include "llvm/Support/JSON.h"

using namespace llvm;

namespace heapprof::fuzz {

void require(bool Holds, const char *Claim) {
  if (!Holds)
    report_fatal_error(Twine("not true: ") + Claim);
}

static void checkReports(const Profile &P) {
  // One order for each input is enough, and the fuzzer can choose it.
  const Cost &By = allCosts()[P.Runs.front().Pid % allCosts().size()];
  for (bool FullStacks : {false, true})
    writeTextReport(nulls(), P, {By, std::nullopt, FullStacks});
  if (!errorToBool(checkExportableAsMemProf(P)))
    writeMemProfYaml(nulls(), P);

  std::string Json;
  raw_string_ostream OS(Json);
  writeJsonReport(OS, P, {By, std::nullopt});
  require(!errorToBool(json::parse(Json).takeError()), "the JSON is valid");
}

void checkProfile(const Profile &P) {
  checkReports(P);
  Expected<std::string> File = encodeMergedFile(P);
  if (!File) {
    require(StringRef(toString(File.takeError())).starts_with("oversized"),
            "only its size keeps a profile from being written");
    return;
  }
  Profile Decoded;
  require(!errorToBool(decodeMergedFile(*File).moveInto(Decoded)) &&
              Decoded == P,
          "a merged file reads as it was written");
  require(!errorToBool(decodeHintPlan(*File).takeError()),
          "the compiler accepts the plan");
}

} // namespace heapprof::fuzz
