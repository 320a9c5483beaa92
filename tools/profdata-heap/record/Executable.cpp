//===- Executable.cpp - What a command will run ---------------------------===//

#include "tools/profdata-heap/record/Executable.h"
#include "tools/profdata-heap/record/Environment.h"
#include "tools/profdata-heap/support/Terminal.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Object/ELF.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <sys/xattr.h>
#include <unistd.h>

using namespace llvm;
using namespace heapprof;

using Libraries = std::vector<std::string>;

/// The kernel's limits on "#!" lines.
constexpr unsigned MaxInterpreters = 5;
constexpr size_t MaxScriptLine = 256;

static Error checkRunnable(const std::string &Path) {
  if (sys::fs::is_directory(Path))
    return createStringError("'" + Path + "' is a folder");
  if (access(Path.c_str(), F_OK) != 0)
    return createFileError(Path, errnoAsErrorCode());
  if (!sys::fs::is_regular_file(Path) || access(Path.c_str(), X_OK) != 0)
    return createStringError("'" + Path + "' is not executable");
  return Error::success();
}

Expected<std::string> heapprof::findProgram(StringRef Name) {
  if (Name.contains('/')) {
    if (Error E = checkRunnable(Name.str()))
      return E;
    return Name.str();
  }
  const std::string Folders =
      sys::Process::GetEnv("PATH").value_or("/bin:/usr/bin");
  SmallVector<StringRef> Search;
  StringRef(Folders).split(Search, ':');
  for (StringRef Folder : Search) {
    std::string Path = ((Folder.empty() ? "." : Folder) + "/" + Name).str();
    if (!errorToBool(checkRunnable(Path)))
      return Path;
  }
  return createStringError("'" + Name + "' is not found on PATH" +
                           (sys::fs::is_regular_file(Name)
                                ? "; did you mean './" + Name.str() + "'?"
                                : ""));
}

/// What makes the loader ignore LD_PRELOAD when this user runs \p Path, if
/// anything does.
static std::optional<StringRef> privilegeOf(const std::string &Path) {
  struct stat File = {};
  struct statvfs Mount = {};
  if (stat(Path.c_str(), &File) != 0 ||
      (statvfs(Path.c_str(), &Mount) == 0 && (Mount.f_flag & ST_NOSUID) != 0))
    return std::nullopt;
  if (prctl(PR_GET_NO_NEW_PRIVS, 0, 0, 0, 0) != 1) {
    if ((File.st_mode & S_ISUID) != 0 && File.st_uid != getuid())
      return "is set-uid";
    if ((File.st_mode & S_ISGID) != 0 && (File.st_mode & S_IXGRP) != 0 &&
        File.st_gid != getgid())
      return "is set-gid";
  }
  if (getuid() != 0 &&
      getxattr(Path.c_str(), "security.capability", nullptr, 0) > 0)
    return "has file capabilities";
  return std::nullopt;
}

static StringRef stringAt(StringRef Image, uint64_t Offset) {
  return Image.substr(Offset).take_until([](char C) { return C == '\0'; });
}

/// The strings of the dynamic entries with that tag. Like the loader, this
/// needs no section headers.
static Expected<Libraries> dynamicStrings(const object::ELF64LEFile &File,
                                          StringRef Image, int64_t Tag) {
  auto Entries = File.dynamicEntries();
  if (!Entries)
    return Entries.takeError();
  Libraries Result;
  const auto *Table = find_if(
      *Entries, [](const auto &E) { return E.getTag() == ELF::DT_STRTAB; });
  if (Table == Entries->end())
    return Result;
  Expected<const uint8_t *> Strings = File.toMappedAddr(Table->getPtr());
  if (!Strings)
    return Strings.takeError();
  for (const auto &Entry : *Entries)
    if (Entry.getTag() == Tag)
      Result.emplace_back(
          stringAt(Image.substr(*Strings - File.base()), Entry.getVal()));
  return Result;
}

static void warnOfRawExit(StringRef Path, StringRef Image,
                          const Processor &Target,
                          object::ELF64LEFile::Elf_Phdr_Range Segments) {
  // Our own runtime has such code, and warns of Go's by itself.
  if (any_of(Segments,
             [&](const auto &Segment) {
               return (Segment.p_flags & ELF::PF_X) != 0 &&
                      Target.hasRawExit(
                          Image.substr(Segment.p_offset, Segment.p_filesz));
             }) &&
      !Image.contains(OutputVariable) && !Image.contains(".note.go.buildid"))
    printWarning(
        "'" + Path.str() +
        "' can exit by a raw system call, and then writes no profile; "
        "set HEAPPROF_OPTIONS=dump_interval_ms=1000 for periodic ones");
}

static Expected<const Processor *> inspectElf(const std::string &Path,
                                              StringRef Image) {
  const auto Refuse = [&](const Twine &Reason) {
    return createStringError("'" + Path + "' " + Reason);
  };
  const auto Damaged = [&](Error E) {
    return Refuse("is damaged: " + toString(std::move(E)));
  };
  if (object::getElfArchType(Image).first == ELF::ELFCLASS32)
    return Refuse("is a 32-bit program; only 64-bit ones can be recorded");
  Expected<object::ELF64LEFile> File = object::ELF64LEFile::create(Image);
  if (!File)
    return Damaged(File.takeError());
  const Processor *Target = Processor::find(File->getHeader().e_machine);
  if (!Target)
    return Refuse("is for another processor; only x86-64 and AArch64 programs "
                  "can be recorded");
  if (const std::optional<StringRef> Privilege = privilegeOf(Path))
    return Refuse(*Privilege + ", so the loader would not preload the "
                               "profiler; record a plain copy of it");

  auto Segments = File->program_headers();
  if (!Segments)
    return Damaged(Segments.takeError());
  for (const auto &Segment : *Segments) {
    if (Segment.p_type != ELF::PT_INTERP)
      continue;
    const StringRef Loader = stringAt(Image, Segment.p_offset);
    if (Loader.contains("ld-musl"))
      return Refuse("uses musl; only glibc programs can be recorded");
    // An emulator has its own places to look, and says if it finds none.
    if (!Target->isForeign() && !sys::fs::exists(Loader))
      return Refuse("needs the loader '" + Loader + "', which is missing");
    Expected<Libraries> Needed = dynamicStrings(*File, Image, ELF::DT_NEEDED);
    if (!Needed)
      return Damaged(Needed.takeError());
    for (StringRef Library : *Needed)
      if (is_contained({"libasan", "liblsan", "libtsan"},
                       Library.split('.').first))
        return Refuse("links " + Library +
                      ", a sanitizer that replaces malloc; build it without");
    warnOfRawExit(Path, Image, *Target, *Segments);
    return Target;
  }

  // The loader has no loader, and a static program with a runtime of its own
  // needs none.
  const Libraries Names =
      expectedToOptional(dynamicStrings(*File, Image, ELF::DT_SONAME))
          .value_or(Libraries());
  if (is_contained(Names, Target->Loader) || Image.contains(OutputVariable))
    return Target;
  return Refuse("is statically linked, so the profiler cannot be preloaded; "
                "link it dynamically, or build it with -fheap-profile");
}

/// The program that a "#!" line leads to, past a plain use of env.
static Expected<std::string> interpreterOf(StringRef Script) {
  SmallVector<StringRef> Words;
  SplitString(Script.take_front(MaxScriptLine).drop_front(2).split('\n').first,
              Words, " \t");
  if (Words.empty())
    return "/bin/sh";
  if (Words.back().ends_with("\r") && Words.size() == 1)
    return createStringError("its name ends in a carriage return; save the "
                             "script with Unix line ends");
  if (sys::path::filename(Words[0]) == "env" && Words.size() > 1) {
    const StringRef Name =
        Words[1] == "-S" && Words.size() > 2 ? Words[2] : Words[1];
    if (!Name.starts_with("-") &&
        Name.find_first_of("=$'\"\\") == StringRef::npos)
      return findProgram(Name);
  }
  if (Error E = checkRunnable(Words[0].str()))
    return E;
  return Words[0].str();
}

/// Returns the processor that runs the file \p Program. Fails, with the reason
/// and a remedy, if running it would leave no profile. Warns if it might not.
static Expected<const Processor *> inspectProgram(StringRef Program) {
  std::string Path = Program.str();
  const auto Explain = [&](Error E, bool IsInterpreter) {
    if (!IsInterpreter)
      return E;
    return createStringError("the interpreter of '" + Program +
                             "': " + toString(std::move(E)));
  };
  for (unsigned Depth = 0; Depth <= MaxInterpreters; ++Depth) {
    const auto File = MemoryBuffer::getFile(Path, /*IsText=*/false,
                                            /*RequiresNullTerminator=*/false);
    if (!File) {
      if (const std::optional<StringRef> Privilege = privilegeOf(Path))
        return createStringError("'" + Path + "' " + *Privilege);
      printWarning("cannot read '" + Path + "': " + File.getError().message() +
                   "; it leaves a profile only if it is dynamically linked");
      return &Processor::own();
    }
    const StringRef Image = (*File)->getBuffer();
    if (Image.starts_with(ELF::ElfMagic)) {
      Expected<const Processor *> Target = inspectElf(Path, Image);
      if (!Target)
        return Explain(Target.takeError(), Depth != 0);
      return Target;
    }
    if (!Image.starts_with("#!")) {
      if (Image.take_front(MaxScriptLine).split('\n').first.contains('\0'))
        return createStringError("'" + Path +
                                 "' is not a Linux program or a script");
      // execvp gives it to the shell.
      return &Processor::own();
    }
    Expected<std::string> Interpreter = interpreterOf(Image);
    if (!Interpreter)
      return Explain(Interpreter.takeError(), true);
    Path = std::move(*Interpreter);
  }
  return createStringError("'" + Program +
                           "' has too many levels of interpreters");
}

Expected<Executable>
heapprof::prepareToRecord(StringRef Name, StringRef Output,
                          std::optional<uint64_t> SampleBytes) {
  Expected<std::string> Path = findProgram(Name);
  if (!Path)
    return Path.takeError();
  Expected<const Processor *> Target = inspectProgram(*Path);
  if (!Target)
    return Target.takeError();
  if (Error E = setRuntimeOptions(Output, SampleBytes))
    return E;
  if (Error E = setPreload(**Target))
    return E;
  return Executable{std::move(*Path), **Target};
}
