//===- ElfSymbolizer.cpp - Symbolize with LLVM's DWARF reader -------------===//
//
// LLVM's symbolizer would name a function after the nearest symbol, which is
// wrong where the real one was stripped. So this asks it for DWARF and for
// symbols separately, and takes a symbol only if its size covers the address.
//
//===----------------------------------------------------------------------===//

#include "profile/BinaryLocator.h"
#include "profile/Symbolizer.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/DebugInfo/Symbolize/SymbolizableModule.h"
#include "llvm/DebugInfo/Symbolize/Symbolize.h"
#include "llvm/Support/Path.h"
#include <map>

using namespace llvm;
using namespace heapprof;
using symbolize::LLVMSymbolizer;
using symbolize::SymbolizableModule;

static std::string knownOrEmpty(const std::string &Name) {
  return Name == DILineInfo::BadString ? std::string() : Name;
}

static std::vector<SourceFrame>
readInlineChain(const SymbolizableModule &Binary, uint64_t Address) {
  DIInliningInfo Chain = Binary.symbolizeInlinedCode(
      {Address},
      {DILineInfoSpecifier::FileLineInfoKind::AbsoluteFilePath,
       DINameKind::LinkageName},
      /*UseSymbolTable=*/false);
  std::vector<SourceFrame> Frames;
  for (uint32_t I = 0; I < Chain.getNumberOfFrames(); ++I) {
    const DILineInfo &Info = Chain.getFrame(I);
    // GNU ld leaves the DWARF of discarded functions at address 0, from where a
    // large one reaches over real code.
    if (Info.StartAddress == 0)
      return {};
    SmallString<128> File(knownOrEmpty(Info.FileName));
    sys::path::remove_dots(File, /*remove_dot_dot=*/true);
    Frames.push_back({.Function = knownOrEmpty(Info.FunctionName),
                      .File = std::string(File),
                      .Line = Info.Line,
                      .Column = Info.Column,
                      .FunctionLine = Info.StartLine});
  }
  if (Frames.size() == 1 && Frames.front().File.empty())
    Frames.clear();
  return Frames;
}

static std::vector<SourceFrame> readFrames(const SymbolizableModule &Binary,
                                           uint64_t Address) {
  std::vector<SourceFrame> Frames = readInlineChain(Binary, Address);
  DIGlobal Symbol = Binary.symbolizeData({Address});
  uint64_t Offset = Address - Symbol.Start;
  if (Offset >= Symbol.Size)
    return Frames;
  if (Frames.empty())
    return {{.Function = Symbol.Name, .File = {}, .Offset = Offset}};

  // Bare line tables have no name for the outermost function, or no linkage
  // name. A symbol's suffix, such as ".cold", only marks a compiled copy.
  std::string &Function = Frames.back().Function;
  if (Function.empty() ||
      (Symbol.Name.starts_with("_Z") && !Function.starts_with("_Z")))
    Function = StringRef(Symbol.Name).split('.').first;
  return Frames;
}

static LLVMSymbolizer::Options makeOptions(const SearchPaths &Paths) {
  LLVMSymbolizer::Options Options;
  Options.DebugFileDirectory = debugFileDirs(Paths);
  Options.DisableGsym = true;
  return Options;
}

namespace {

class ElfSymbolizer final : public Symbolizer {
public:
  ElfSymbolizer(SearchPaths Paths, WarningHandler Warn)
      : Paths(std::move(Paths)), Warn(std::move(Warn)),
        Reader(makeOptions(this->Paths)) {}

  std::vector<SourceFrame> symbolize(const ModuleId &Module,
                                     uint64_t Address) override {
    auto [It, IsNew] = Binaries.try_emplace(Module);
    if (IsNew)
      if (Error E = open(Module).moveInto(It->second))
        Warn(toString(std::move(E)) + "; its frames are shown as offsets");
    if (!It->second)
      return {};
    return readFrames(*It->second, Address);
  }

private:
  Expected<SymbolizableModule *> open(const ModuleId &Module) {
    Expected<std::string> Path = locateBinary(Module, Paths);
    if (!Path)
      return Path.takeError();
    Expected<SymbolizableModule *> Binary = Reader.getOrCreateModuleInfo(*Path);
    if (!Binary)
      return createFileError(*Path, Binary.takeError());
    return Binary;
  }

  SearchPaths Paths;
  WarningHandler Warn;
  LLVMSymbolizer Reader;
  /// Null for a module that could not be opened.
  std::map<ModuleId, SymbolizableModule *> Binaries;
};

} // namespace

std::unique_ptr<Symbolizer> heapprof::createElfSymbolizer(SearchPaths Paths,
                                                          WarningHandler Warn) {
  return std::make_unique<ElfSymbolizer>(std::move(Paths), std::move(Warn));
}
