//===- ElfSymbolizer.cpp - Symbolize with DWARF and symbol tables ---------===//
//
// LLVM's symbolizer would name a function after the nearest symbol, which is
// wrong where the real one was stripped, and it does not say when it lacks a
// file. So this reads DWARF and symbols separately, and takes a symbol only if
// its size covers the address.
//
//===----------------------------------------------------------------------===//

#include "profile/model/KnownCode.h"
#include "profile/symbolize/BinaryLocator.h"
#include "profile/symbolize/DwarfReader.h"
#include "profile/symbolize/FoldedCode.h"
#include "profile/symbolize/SymbolTable.h"
#include "profile/symbolize/Symbolizer.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Path.h"
#include <map>
#include <utility>

using namespace llvm;
using namespace heapprof;

namespace {

/// All that is known about one binary.
struct LoadedModule {
  explicit LoadedModule(ElfFile Binary) : Binary(std::move(Binary)) {}

  std::vector<SourceFrame> frames(uint64_t Address, const WarningHandler &Warn);

  ElfFile Binary;
  std::optional<ElfFile> DebugFile;
  std::optional<ElfFile> Supplement;
  std::optional<ElfFile> MiniDebugInfo;
  std::optional<DwarfReader> Dwarf;
  SymbolTable Symbols;
  LinkerFolding Linker = LinkerFolding::Never;
  /// This is cleared by the first such warning.
  bool WarnsOfFolding = true;
};

class ElfSymbolizer final : public Symbolizer {
public:
  ElfSymbolizer(SearchPaths Paths, WarningHandler Handler)
      : Warn([this, Handler = std::move(Handler)](const std::string &Message) {
          if (Warnings.insert(Message).second)
            Handler(Message);
        }),
        Locator(std::move(Paths), Warn) {}

  std::vector<SourceFrame> symbolize(const ModuleId &Module,
                                     uint64_t Address) override {
    LoadedModule *Loaded = find(Module);
    return Loaded ? Loaded->frames(Address, Warn) : std::vector<SourceFrame>();
  }

  std::optional<uint64_t> addressOf(const ModuleId &Module,
                                    uint64_t FileOffset) override {
    LoadedModule *Loaded = find(Module);
    return Loaded ? Loaded->Binary.addressOfCode(FileOffset) : std::nullopt;
  }

private:
  LoadedModule *find(const ModuleId &Module) {
    auto [It, IsNew] = Modules.try_emplace(Module);
    if (IsNew)
      It->second = open(Module);
    return It->second;
  }
  LoadedModule *open(ModuleId Module);
  void loadDwarf(LoadedModule &Loaded, const ModuleId &Module);
  void loadSymbols(LoadedModule &Loaded);

  StringSet<> Warnings;
  WarningHandler Warn;
  BinaryLocator Locator;
  /// Null for a module that was not found.
  std::map<ModuleId, LoadedModule *> Modules;
  std::map<std::string, LoadedModule> ModulesByPath;
};

} // namespace

std::vector<SourceFrame> LoadedModule::frames(uint64_t Address,
                                              const WarningHandler &Warn) {
  std::vector<SourceFrame> Frames;
  if (Dwarf)
    Frames = Dwarf->inlineChain(Address);
  const ArrayRef<FunctionSymbol> Candidates = Symbols.at(Address);
  if (Candidates.empty())
    return Frames;

  const FunctionSymbol &Symbol = Candidates.back();
  if (isFoldedCode(Address, Candidates, Linker,
                   Dwarf && !Frames.empty() ? &*Dwarf : nullptr)) {
    if (std::exchange(WarnsOfFolding, false))
      Warn("'" + Binary.path().str() + "': identical functions, such as '" +
           Symbol.Name.str() +
           "', were folded into one; their frames are shown as offsets (to "
           "tell them apart, link without --icf, and give GCC -fno-ipa-icf)");
    return {};
  }
  if (Frames.empty())
    return {{.Function = Symbol.Name.str(),
             .File = {},
             .Offset = Address - Symbol.Start}};

  // Bare line tables have no name for the outermost function, or no linkage
  // name. A symbol's suffix, such as ".cold", only marks a compiled copy.
  std::string &Function = Frames.back().Function;
  if (Function.empty() ||
      (Symbol.Name.starts_with("_Z") && !Function.starts_with("_Z")))
    Function = Symbol.Name.split('.').first;
  return Frames;
}

void ElfSymbolizer::loadDwarf(LoadedModule &Loaded, const ModuleId &Module) {
  const ElfFile &Binary = Loaded.Binary;
  if (!Binary.hasDwarf())
    Loaded.DebugFile = Locator.findDebugFile(Module, Binary);
  const ElfFile &Source = Loaded.DebugFile ? *Loaded.DebugFile : Binary;
  if (!Source.hasDwarf()) {
    // The system's libraries are stripped as a rule, but ours had line tables.
    if (Module.Instrumented)
      Warn("'" + Binary.path().str() +
           "': it is stripped, and no debug file was found; its frames are "
           "shown as offsets");
    return;
  }
  if (const std::optional<SupplementLink> Link = Source.supplementLink())
    if (Error E = Locator.findSupplement(Module, Source, *Link)
                      .moveInto(Loaded.Supplement)) {
      Warn("'" + Source.path().str() +
           "': cannot use its supplementary debug file: " +
           toString(std::move(E)) + "; its frames are shown as offsets");
      return;
    }
  Loaded.Dwarf.emplace(Binary, Source,
                       Loaded.Supplement ? &*Loaded.Supplement : nullptr,
                       Module, Locator.paths(), Warn);
}

void ElfSymbolizer::loadSymbols(LoadedModule &Loaded) {
  const ElfFile &Source = Loaded.DebugFile && Loaded.DebugFile->hasSymbolTable()
                              ? *Loaded.DebugFile
                              : Loaded.Binary;
  auto Check = [&](const char *Part, Error E) {
    if (E)
      Warn("'" + Source.path().str() + "': damaged " + Part + ": " +
           toString(std::move(E)));
  };
  if (!Source.hasSymbolTable())
    Check("MiniDebugInfo",
          Source.miniDebugInfo().moveInto(Loaded.MiniDebugInfo));
  if (Loaded.MiniDebugInfo)
    Check("MiniDebugInfo", Loaded.Symbols.add(*Loaded.MiniDebugInfo));
  Check("symbol table", Loaded.Symbols.add(Source));
}

static void prepareForFolding(LoadedModule &Loaded, const ModuleId &Module) {
  // Nobody rebuilds the C or the C++ library for a profile.
  Loaded.WarnsOfFolding = !isSystemLibrary(sys::path::filename(Module.Path));
  // The driver keeps the linker from folding.
  if (Module.Instrumented)
    return;
  Loaded.Linker = Loaded.Binary.linkerFolding();
  if (Loaded.Linker == LinkerFolding::Never && Loaded.DebugFile)
    Loaded.Linker = Loaded.DebugFile->linkerFolding();
}

LoadedModule *ElfSymbolizer::open(ModuleId Module) {
  Expected<ElfFile> Binary = Locator.findBinary(Module);
  if (!Binary) {
    Warn(toString(Binary.takeError()) + "; its frames are shown as offsets");
    return nullptr;
  }
  const std::string Path = Binary->path().str();
  if (Module.Inode) {
    Warn("jemalloc and gperftools record no build IDs, so names are wrong if a "
         "binary is not the build that ran");
    Module.BuildId = Binary->buildId(); // It leads to the debug file.
  } else if (Module.BuildId.empty()) {
    Warn("'" + Path +
         "': it has no build ID, so it cannot be verified; its names are "
         "wrong if it was rebuilt since the run");
  }

  auto [It, IsNew] = ModulesByPath.try_emplace(Path, std::move(*Binary));
  if (IsNew) {
    loadDwarf(It->second, Module);
    loadSymbols(It->second);
    prepareForFolding(It->second, Module);
  }
  return &It->second;
}

std::unique_ptr<Symbolizer> heapprof::createElfSymbolizer(SearchPaths Paths,
                                                          WarningHandler Warn) {
  return std::make_unique<ElfSymbolizer>(std::move(Paths), std::move(Warn));
}
