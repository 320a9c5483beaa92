//===- TestProfiles.h - Made-up profiles ------------------------*- C++ -*-===//

#ifndef HEAPPROF_TEST_UNIT_PROFILE_TESTPROFILES_H
#define HEAPPROF_TEST_UNIT_PROFILE_TESTPROFILES_H

#include "format/RawProfile.h"
#include "profile/import/Load.h"
#include "llvm/ADT/SmallString.h"
#include <gtest/gtest.h>
#include <map>
#include <string>
#include <vector>

namespace heapprof::test {

/// Writes raw files as the runtime does. Tests may set any field.
struct RawWriter {
  explicit RawWriter(uint64_t RunId);

  /// Adds a context of \p Count objects of \p Size bytes that lived for 1 ns.
  /// \p Stack holds addresses in the executable, innermost first.
  raw::Context &add(llvm::ArrayRef<uint64_t> Stack, uint64_t Count,
                    uint64_t Size);
  /// Gives the last context a usage. A file needs one for each or for none.
  raw::Usage &addUsage(raw::ByteTotals Totals,
                       llvm::ArrayRef<raw::Stretch> Counts = {});
  /// For raw::Usage::Type.
  raw::String addType(uint32_t Size, llvm::StringRef Layout,
                      ObjectType::Shape Form = ObjectType::Shape::Single);
  std::string bytes() const;

  raw::Run Run{};
  std::string Strings;
  std::vector<raw::Module> Modules;
  std::vector<raw::Node> Nodes;
  std::vector<raw::Context> Contexts;
  std::vector<raw::Bucket> Buckets;
  std::vector<raw::Usage> Usages;
  std::vector<raw::Stretch> Stretches;
  /// Write an unknown section, and an unknown tail on each element.
  bool FromTheFuture = false;
  /// Pack the nodes, contexts and buckets.
  bool Packs = false;
};

/// Recomputes the checksum of a raw file that a test has changed.
void reseal(std::string &RawBytes);

/// Takes address 0xLC for copy C of a call on line L of app.c, in function
/// "fL", unless Special has it.
struct FakeSymbolizer final : Symbolizer {
  std::vector<SourceFrame> symbolize(const ModuleId &,
                                     uint64_t Address) override;

  std::map<uint64_t, std::vector<SourceFrame>> Special;
  unsigned NumCalls = 0;
};

SourceFrame call(std::string Function, std::string File = "app.c",
                 uint32_t Line = 1);

/// Returns the file that `merge` would write.
llvm::Expected<std::string> encodeWithPlan(const Profile &P);

/// Gives each test a folder for its files.
class ProfileTest : public testing::Test {
protected:
  void SetUp() override;
  void TearDown() override;

  /// These return the file's path. Without a name, it gets a fresh one.
  std::string save(llvm::StringRef Bytes, llvm::StringRef Name = "");
  std::string save(const RawWriter &Raw) { return save(Raw.bytes()); }
  std::string save(const Profile &P);

  /// Fails the test on an error.
  Profile load(llvm::ArrayRef<std::string> Paths,
               llvm::ArrayRef<ThresholdOverride> Overrides = {});
  /// Empty if there is none.
  std::string loadError(llvm::ArrayRef<std::string> Paths);

  std::string Folder;
  FakeSymbolizer Symbols;

private:
  unsigned NumFiles = 0;
};

/// The linkage names in the stack of \p C, innermost first, with spaces
/// between.
std::string functions(const Profile &P, const Context &C);

testing::AssertionResult contains(llvm::StringRef Text, llvm::StringRef Part);

} // namespace heapprof::test

#endif // HEAPPROF_TEST_UNIT_PROFILE_TESTPROFILES_H
