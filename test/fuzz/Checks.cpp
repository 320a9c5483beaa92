//===- Checks.cpp - What holds for any profile that was accepted ----------===//

#include "test/fuzz/Checks.h"
#include "profile/io/MergedFile.h"
#include "profile/io/StoredPlan.h"
#include "profile/plan/Planner.h"
#include "tools/profdata-heap/data/DataReports.h"
#include "tools/profdata-heap/export/Exports.h"
#include "tools/profdata-heap/text/TextReport.h"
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
  const View V = cantFail(View::create(P));
  for (bool All : {false, true})
    writeTextReport(nulls(), V,
                    {.SortBy = By,
                     .Top = std::nullopt,
                     .FullStacks = All,
                     .Histograms = All,
                     .Timeline = All,
                     .AllProcesses = All});
  if (By.isAdditive())
    for (TreeKind Tree : {TreeKind::TopDown, TreeKind::BottomUp})
      writeTextReport(nulls(), V,
                      {.SortBy = By, .Top = std::nullopt, .Tree = Tree});
  writeCsvReport(nulls(), V, {By, std::nullopt});
  for (auto [Check, Write] : {std::pair(&checkPprof, &writePprof),
                              std::pair(&checkFolded, &writeFolded),
                              std::pair(&checkDhat, &writeDhat),
                              std::pair(&checkMemProfYaml, &writeMemProfYaml)})
    if (!errorToBool(Check(V, By)))
      Write(nulls(), V, By);

  std::string Json;
  raw_string_ostream OS(Json);
  writeJsonReport(OS, V, {By, std::nullopt});
  require(!errorToBool(json::parse(Json).takeError()), "the JSON is valid");
}

void checkProfile(const Profile &P) {
  checkReports(P);
  Expected<std::string> File = encodeMergedFile(P, hints::makePlan(P));
  if (!File) {
    require(StringRef(toString(File.takeError())).starts_with("oversized"),
            "only its size keeps a profile from being written");
    return;
  }
  Profile Decoded;
  require(!errorToBool(decodeMergedFile(*File).moveInto(Decoded)) &&
              Decoded == P,
          "a merged file reads as it was written");
  require(!errorToBool(hints::decodeHintPlan(*File).takeError()),
          "the compiler accepts the plan");
}

} // namespace heapprof::fuzz
