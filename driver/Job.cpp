//===- Job.cpp - What Clang is going to do with a command line ------------===//
//
// Each question here mirrors a decision in Clang's driver. Asking that driver
// itself would cost as much as a second start of Clang.
//
//===----------------------------------------------------------------------===//

#include "driver/Job.h"

#include "driver/CommandLine.h"
#include "driver/Toolchain.h"

#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/TargetParser/Triple.h"

using namespace llvm;
using namespace llvm::opt;

namespace heapprof::driver {

using namespace options;

namespace {

struct Inputs {
  bool HasHeaders = false;
  bool HasOthers = false;
  /// The files that may go to the linker as they are.
  std::vector<StringRef> Files;
  /// The libraries and the contents of -Wl and -Xlinker.
  Arguments LinkerArgs;
};

} // namespace

static void addFile(Inputs &In, StringRef Path, StringRef Language) {
  const StringRef Extension = sys::path::extension(Path);
  const bool IsHeader =
      Language == "none"
          ? is_contained({".h", ".H", ".hh", ".hpp", ".hxx"}, Extension)
          : Language.contains("header");
  (IsHeader ? In.HasHeaders : In.HasOthers) = true;
  // Clang compiles a .bc file like any other source.
  if (Language == "none" && Extension != ".bc")
    In.Files.push_back(Path);
}

static Inputs collectInputs(const ArgList &Args) {
  Inputs In;
  StringRef Language = "none";
  for (const Arg *A : Args) {
    const Option &Opt = A->getOption();
    if (Opt.matches(OPT_x)) {
      Language = A->getValue();
    } else if (Opt.matches(OPT_INPUT) || Opt.matches(OPT__DASH_DASH)) {
      for (const StringRef Path : A->getValues())
        addFile(In, Path, Language);
    } else if (Opt.hasFlag(LinkerInput)) {
      In.HasOthers = true;
      if (Opt.matches(OPT_l))
        In.LinkerArgs.push_back(std::string("-l") + A->getValue());
      else if (Opt.matches(OPT_Wl_COMMA) || Opt.matches(OPT_Xlinker))
        append_range(In.LinkerArgs, A->getValues());
    }
  }
  return In;
}

static Phase lastPhase(const ArgList &Args, const Inputs &In) {
  if (!In.HasHeaders && !In.HasOthers)
    return Phase::None;
  if (Args.hasArg(OPT_E, OPT_M, OPT_MM) ||
      Args.getLastArgValue(OPT_driver_mode) == "cpp")
    return Phase::Preprocess;
  if (!In.HasOthers ||
      Args.hasArg(OPT_Action_Group, OPT__analyze, OPT_emit_ast,
                  OPT_emit_static_lib, OPT_fmodule_header,
                  OPT_fmodule_header_EQ, OPT_print_supported_cpus))
    return Phase::Compile;
  return Phase::Link;
}

static bool hasLineTables(const ArgList &Args) {
  const Arg *Level = Args.getLastArg(OPT_g_Group);
  return Level &&
         none_of(std::array{OPT_g0, OPT_ggdb0, OPT_gline_directives_only},
                 [&](ID Id) { return Level->getOption().matches(Id); });
}

static std::string sanitizerFlag(const ArgList &Args) {
  if (Args.hasFlag(OPT_fmemory_profile, OPT_fmemory_profile_EQ,
                   OPT_fno_memory_profile, /*Default=*/false))
    return "-fmemory-profile";

  for (const StringRef Name :
       {"address", "hwaddress", "leak", "memory", "thread"}) {
    bool Enabled = false;
    for (const Arg *A : Args.filtered(OPT_fsanitize_EQ, OPT_fno_sanitize_EQ))
      if (A->containsValue(Name) || A->containsValue("all"))
        Enabled = A->getOption().matches(OPT_fsanitize_EQ);
    if (Enabled)
      return ("-fsanitize=" + Name).str();
  }
  return {};
}

static void readTarget(Job &Result, const ArgList &Args) {
  const Arg *Width = Args.getLastArg(OPT_m16, OPT_m32, OPT_mx32, OPT_m64);
  if (Width && !Width->getOption().matches(OPT_m64)) {
    Result.ForeignTargetFlag = Width->getAsString(Args);
  } else if (const Arg *Abi = Args.getLastArg(OPT_mabi_EQ);
             Abi && Abi->containsValue("ilp32")) {
    Result.ForeignTargetFlag = Abi->getAsString(Args);
  } else if (const Arg *Order =
                 Args.getLastArg(OPT_mbig_endian, OPT_mlittle_endian);
             Order && Order->getOption().matches(OPT_mbig_endian)) {
    Result.ForeignTargetFlag = Order->getAsString(Args);
  } else if (const Arg *Target = Args.getLastArg(OPT_target)) {
    const Triple T(Triple::normalize(Target->getValue()));
    if (T.isMusl() || T.isAndroid())
      Result.ForeignLibc = T.isAndroid() ? "Android" : "musl";
    if (!is_contained({Triple::x86_64, Triple::aarch64}, T.getArch()) ||
        T.isX32() || T.getEnvironment() == Triple::GNUILP32 || !T.isOSLinux() ||
        !Result.ForeignLibc.empty())
      Result.ForeignTargetFlag = Target->getAsString(Args);
    else if (const std::string Name =
                 (Triple::getArchTypeName(T.getArch()) + "-linux-gnu").str();
             Name != HEAPPROF_OWN_TARGET)
      Result.CrossTarget = Name;
  }
}

/// Where a linker usually looks for libraries.
static Arguments systemFolders(const std::string &CrossTarget) {
  if (!CrossTarget.empty())
    return {"/usr/" + CrossTarget + "/lib", "/usr/lib/" + CrossTarget};
  return {"/usr/lib/" HEAPPROF_OWN_TARGET, "/usr/lib64", "/usr/lib",
          "/usr/local/lib"};
}

/// See Job::LineMarkersGoTo.
static std::string lineMarkersGoTo(const ArgList &Args) {
  if (!Args.hasArg(OPT_E) ||
      Args.hasArg(OPT_P, OPT_M, OPT_MM, OPT_dM, OPT__HASH_HASH_HASH))
    return {};
  return Args.getLastArgValue(OPT_o, "-").str();
}

static bool isBitcodeFile(StringRef Path) {
  // Reading from a pipe would take its contents away from Clang.
  if (!sys::fs::is_regular_file(Path))
    return false;
  constexpr uint64_t MagicSize = 4;
  const auto Start = MemoryBuffer::getFileSlice(Path, MagicSize, /*Offset=*/0);
  return Start && identify_magic((*Start)->getBuffer()) == file_magic::bitcode;
}

static bool namesCXXLibrary(StringRef LinkerArg) {
  if (LinkerArg == "-lstdc++" || LinkerArg == "-lc++")
    return true;
  LinkerArg.consume_front("-l:");
  const StringRef File = sys::path::filename(LinkerArg);
  return File.starts_with("libstdc++.") || File.starts_with("libc++.");
}

static bool namesAllocator(StringRef LinkerArg) {
  StringRef Name = LinkerArg;
  if (Name.consume_front("-l:") || !Name.consume_front("-l")) {
    Name = sys::path::filename(Name);
    if (!Name.consume_front("lib"))
      return false;
  }
  return is_contained(
      {"jemalloc", "jemalloc_pic", "mimalloc", "tcmalloc", "tcmalloc_minimal"},
      Name.split('.').first);
}

static bool namesSharedAllocator(StringRef LinkerArg) {
  return namesAllocator(LinkerArg) &&
         (sys::path::filename(LinkerArg).contains(".so") ||
          (LinkerArg.starts_with("-l") && !LinkerArg.starts_with("-l:")));
}

static void readLinkerChoice(LinkJob &Link, const ArgList &Args,
                             const Toolchain &Tools) {
  const Arg *Choice = Args.getLastArg(OPT_ld_path_EQ);
  if (!Choice)
    Choice = Args.getLastArg(OPT_fuse_ld_EQ);
  if (!Choice)
    return;
  Link.LinkerFlag = Choice->getAsString(Args);
  Link.ChosenLinker = Tools.namesItsLLD(Choice->getValue())
                          ? Linker::MatchingLLD
                          : Linker::Other;
}

/// Takes in what the user tells the linker directly, which overrides Clang.
static void readLinkerArgument(LinkJob &Link, StringRef Arg) {
  if (namesCXXLibrary(Arg))
    Link.ExplicitCXXLibrary = Arg;
  if (Arg == "-Bdynamic" || Arg == "-dy" || Arg == "--pop-state")
    Link.PrefersArchives = false;
  Link.NamesAllocator |= namesAllocator(Arg);
  if (namesSharedAllocator(Arg) && !Link.PrefersArchives)
    Link.AllocatorLibrary = Arg;
  if (Arg.starts_with("-l"))
    Link.Libraries.push_back({Arg.drop_front(2).str(), Link.PrefersArchives});
  else if (Arg.starts_with("-L"))
    Link.LibraryFolders.emplace_back(Arg.drop_front(2));
  else if (Arg.ends_with(".a") || Arg.ends_with(".o"))
    Link.Files.emplace_back(Arg);
  // -l may then mean an archive.
  if (is_contained({"-Bstatic", "-static", "-dn"}, Arg))
    Link.PrefersArchives = true;

  // Linkers take their options after one dash or two.
  if (!Arg.consume_front("--") && !Arg.consume_front("-"))
    return;
  if (Arg == "shared" || Arg == "Bshareable")
    Link.Output = LinkOutput::SharedLibrary;
  else if (Arg == "r" || Arg == "relocatable")
    Link.Output = LinkOutput::Relocatable;
  else if (Arg.consume_front("build-id"))
    Link.HasOwnBuildID = Arg != "=none";
  else if (Arg.consume_front("lto-O") || Arg.consume_front("plugin-opt=O"))
    Link.IsUnoptimized = Arg == "0";
}

static bool asksForLTO(const ArgList &Args) {
  return Args.hasFlag(OPT_flto_EQ, OPT_fno_lto, /*Default=*/false);
}

static LinkJob describeLink(const ArgList &Args, const Inputs &In,
                            const Toolchain &Tools) {
  LinkJob Link;
  if (Args.hasArg(OPT_r))
    Link.Output = LinkOutput::Relocatable;
  else if (Args.hasArg(OPT_shared))
    Link.Output = LinkOutput::SharedLibrary;

  if (const Arg *Static = Args.getLastArg(OPT_static, OPT_static_pie))
    Link.StaticFlag = Static->getAsString(Args);

  const Arg *Mode = Args.getLastArg(OPT_driver_mode);
  const bool IsCXX = Mode ? Mode->containsValue("g++") : Tools.isCXX();
  Link.HasImplicitCXXLibrary =
      IsCXX && !Args.hasArg(OPT_nostdlib, OPT_nodefaultlibs, OPT_nostdlibxx);
  if (const auto File = find_if(In.Files, namesCXXLibrary);
      File != In.Files.end())
    Link.ExplicitCXXLibrary = *File;
  if (const auto File = find_if(In.Files, namesSharedAllocator);
      File != In.Files.end())
    Link.AllocatorLibrary = *File;
  Link.NamesAllocator = any_of(In.Files, namesAllocator);
  Link.Files = Arguments(In.Files.begin(), In.Files.end());
  Link.LibraryFolders = Args.getAllArgValues(OPT_L);

  Link.IsLTO = asksForLTO(Args) || any_of(In.Files, isBitcodeFile);
  if (const Arg *Level = Args.getLastArg(OPT_O_Group))
    Link.IsUnoptimized = Level->getOption().matches(OPT_O0);
  readLinkerChoice(Link, Args, Tools);

  for (const StringRef LinkerArg : In.LinkerArgs)
    readLinkerArgument(Link, LinkerArg);
  return Link;
}

static bool hasGuidedPipeline(const ArgList &Args) {
  return Args.hasArgNoClaim(
      OPT_fprofile_generate, OPT_fprofile_generate_EQ, OPT_fprofile_use_EQ,
      OPT_fprofile_instr_use, OPT_fprofile_instr_use_EQ,
      OPT_fprofile_sample_use_EQ, OPT_fcs_profile_generate,
      OPT_fcs_profile_generate_EQ, OPT_fmemory_profile_use_EQ,
      OPT_fpseudo_probe_for_profiling, OPT_fdebug_info_for_profiling);
}

Job describeJob(const CommandLine &Line, const Toolchain &Tools) {
  Job Result;
  if (!Line.isComplete())
    return Result;

  const ArgList &Args = Line.parsed();
  const Inputs In = collectInputs(Args);
  Result.LastPhase = lastPhase(Args, In);
  Result.HasLineTables = hasLineTables(Args);
  Result.HasGuidedPipeline = hasGuidedPipeline(Args);
  Result.SanitizerFlag = sanitizerFlag(Args);
  Result.EmitsForLTO = asksForLTO(Args);
  Result.LineMarkersGoTo = lineMarkersGoTo(Args);
  readTarget(Result, Args);
  if (Result.LastPhase == Phase::Link) {
    Result.Link = describeLink(Args, In, Tools);
    append_range(Result.Link.LibraryFolders, systemFolders(Result.CrossTarget));
  }
  return Result;
}

} // namespace heapprof::driver
