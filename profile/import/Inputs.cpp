//===- Inputs.cpp - Find and read the files to merge ----------------------===//

#include "profile/import/Inputs.h"
#include "profile/io/InputFile.h"
#include "llvm/Support/SaveAndRestore.h"
#include <deque>
#include <fstream>
#include <future>
#include <memory>

using namespace llvm;
using namespace heapprof;

static bool looksLikeProfile(StringRef Path) {
  std::optional<InputFile> File = expectedToOptional(InputFile::open(Path));
  return File && (File->format() != FileFormat::Foreign ||
                  looksImportable([&](auto Out) { return File->read(Out); }));
}

/// A folder may hold anything, such as the program itself. A file that is named
/// like a profile counts whatever it holds, so that damage is never passed
/// over.
static bool isProfileInFolder(StringRef Path) {
  if (Path.ends_with(".tmp") || !sys::fs::is_regular_file(Path))
    return false;
  return Path.ends_with(".heapraw") || Path.ends_with(".heapdata") ||
         Path.ends_with(".heap") || looksLikeProfile(Path);
}

Expected<std::vector<std::string>>
heapprof::listFiles(const std::string &Path) {
  if (!sys::fs::is_directory(Path))
    return std::vector{Path};
  std::vector<std::string> Files;
  std::error_code EC;
  for (sys::fs::directory_iterator It(Path, EC), End; !EC && It != End;
       It.increment(EC))
    if (isProfileInFolder(It->path()))
      Files.push_back(It->path());
  if (EC)
    return createFileError(Path, EC);
  if (Files.empty())
    return createFileError(Path,
                           createStringError("no profiles in this folder"));
  sort(Files);
  return Files;
}

std::optional<raw::Run> heapprof::peekAtRun(const std::string &Path) {
  struct {
    raw::FileHeader File;
    raw::SectionHeader Section;
    raw::Run Run;
  } Head;
  if (!sys::fs::is_regular_file(Path) ||
      !std::ifstream(Path).read(reinterpret_cast<char *>(&Head), sizeof Head))
    return std::nullopt;
  return valueIf(Head.File.Magic == raw::Magic &&
                     Head.Section.Kind == raw::SectionKind::Run,
                 Head.Run);
}

static thread_local StringRef BeingLoaded;

StringRef heapprof::fileBeingLoaded() { return BeingLoaded; }

static Error openInput(Input &In) {
  Expected<InputFile> File = InputFile::open(In.Path);
  if (!File)
    return File.takeError();
  if (File->format() != FileFormat::Foreign || In.IsRaw)
    return File->readAll().moveInto(In.Buffer);
  return importProfile([&](auto Out) { return File->read(Out); })
      .moveInto(In.Foreign);
}

static Error readInput(Input &In) {
  const SaveAndRestore<StringRef> Loading(BeingLoaded, In.Path);
  if (!In.Buffer && !In.Foreign)
    if (Error E = openInput(In))
      return inFile(In.Path, std::move(E));
  In.IsRaw |=
      In.Buffer && identifyFormat(In.Buffer->getBuffer()) == FileFormat::Raw;
  if (!In.IsRaw)
    return Error::success();
  return inFile(In.Path,
                RawFile::parse(In.Buffer->getBuffer()).moveInto(In.Raw));
}

Error heapprof::readInputs(MutableArrayRef<Input> Inputs,
                           function_ref<void(size_t)> OnStart,
                           function_ref<Error(Input)> Add,
                           BadInputHandler Reject) {
  constexpr size_t MaxReadAhead = 3;
  std::deque<std::future<Error>> Reads;
  // The deleter runs on every return. LLVM versions spell scope_exit
  // differently.
  const std::shared_ptr<void> Drain(nullptr, [&](void *) {
    for (std::future<Error> &Read : Reads)
      if (Read.wait_for(std::chrono::seconds(0)) !=
          std::future_status::deferred)
        consumeError(Read.get());
  });
  for (auto [Index, In] : enumerate(Inputs)) {
    OnStart(Index);
    for (Input &Next : Inputs.drop_front(Index)
                           .take_front(MaxReadAhead)
                           .drop_front(Reads.size())) {
      // A pipe waits for its turn, as it might never end.
      std::launch Policy = std::launch::deferred;
      if (Inputs.size() > 1 && sys::fs::is_regular_file(Next.Path))
        Policy |= std::launch::async;
      Reads.push_back(std::async(Policy, readInput, std::ref(Next)));
    }
    Error Failure = Reads.front().get();
    Reads.pop_front();
    Input Current = std::move(In);
    const std::string Path = Current.Path;
    const SaveAndRestore<StringRef> Loading(BeingLoaded, Path);
    if (Error E = Failure ? Reject(Path, std::move(Failure))
                          : Add(std::move(Current)))
      return E;
  }
  return Error::success();
}
