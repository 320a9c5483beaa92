//===- BundledAllocator.cpp - Finds an allocator in a link ----------------===//

#include "driver/BundledAllocator.h"

#include "driver/Job.h"

#include "llvm/ADT/StringSet.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Object/Archive.h"
#include "llvm/Object/ELF.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;

namespace heapprof::driver {

static void forEachDefinition(const object::ELF64LEFile &File,
                              function_ref<void(StringRef)> Visit) {
  for (const auto &Section : expectedToOptional(File.sections())
                                 .value_or(object::ELF64LE::ShdrRange())) {
    if (Section.sh_type != ELF::SHT_SYMTAB)
      continue;
    const auto Names =
        expectedToOptional(File.getStringTableForSymtab(Section));
    const auto Symbols = expectedToOptional(File.symbols(&Section));
    if (!Names || !Symbols)
      return;
    for (const auto &Symbol : *Symbols)
      if (Symbol.isExternal() && Symbol.isDefined())
        Visit(expectedToOptional(Symbol.getName(*Names)).value_or(""));
  }
}

static void forEachDefinition(StringRef Path,
                              function_ref<void(StringRef)> Visit) {
  // Reading from a pipe would take its contents away from Clang.
  if (!sys::fs::is_regular_file(Path))
    return;
  const auto Buffer = MemoryBuffer::getFile(Path, /*IsText=*/false,
                                            /*RequiresNullTerminator=*/false);
  if (!Buffer)
    return;
  const StringRef Bytes = (*Buffer)->getBuffer();
  const file_magic Kind = identify_magic(Bytes);
  if (Kind == file_magic::elf_relocatable) {
    if (const auto File =
            expectedToOptional(object::ELF64LEFile::create(Bytes)))
      forEachDefinition(*File, Visit);
  } else if (Kind == file_magic::archive) {
    if (const auto Archive =
            expectedToOptional(object::Archive::create(**Buffer)))
      for (const object::Archive::Symbol &Symbol : (*Archive)->symbols())
        Visit(Symbol.getName());
  }
}

/// Returns the file that the linker takes for `-l`, or nothing.
static std::string findLibrary(const LinkJob &Link,
                               const LinkJob::Library &Wanted) {
  SmallVector<std::string, 2> Names;
  if (StringRef Name = Wanted.Name; Name.consume_front(":")) {
    Names.emplace_back(Name);
  } else {
    if (!Wanted.PrefersArchive && Link.StaticFlag.empty())
      Names.push_back("lib" + Wanted.Name + ".so");
    Names.push_back("lib" + Wanted.Name + ".a");
  }
  for (const std::string &Folder : Link.LibraryFolders)
    for (const std::string &Name : Names)
      if (const std::string Path = (Twine(Folder) + "/" + Name).str();
          sys::fs::exists(Path))
        return Path;
  return {};
}

std::vector<StringRef> findBundledFunctions(const LinkJob &Link) {
  const StringSet<> Known = {
#define HEAPPROF_BUNDLED(Name, Shape) #Name,
#include "format/Bundled.def"
  };
  // A function is an allocator's if its family's `malloc` is there too.
  const auto MallocOf = [](StringRef Name) -> StringRef {
    for (const StringRef Malloc : {"je_malloc", "mi_malloc", "tc_malloc"})
      if (Name.starts_with(Malloc.take_front(3)))
        return Malloc;
    return "malloc";
  };
  const bool IsCXX =
      Link.HasImplicitCXXLibrary || !Link.ExplicitCXXLibrary.empty();

  Arguments Paths = Link.Files;
  for (const LinkJob::Library &Each : Link.Libraries)
    Paths.push_back(findLibrary(Link, Each));
  StringSet<> Functions;
  StringSet<> Operators;
  for (const std::string &Path : Paths) {
    SmallVector<StringRef> OperatorsHere;
    bool HasMalloc = false;
    forEachDefinition(Path, [&](StringRef Name) {
      const auto Found = Known.find(Name);
      if (Found != Known.end() && Name.starts_with("_Z"))
        OperatorsHere.push_back(Found->getKey());
      else if (Found != Known.end())
        Functions.insert(Name);
      HasMalloc |= Name == MallocOf(Name);
    });
    // Any other operator new is tracked by its calls to `malloc`.
    if (HasMalloc && IsCXX)
      Operators.insert(OperatorsHere.begin(), OperatorsHere.end());
  }

  std::vector<StringRef> Wrapped;
  const auto Consider = [&](StringRef Name) {
    // A static program has wrappers of its own for the other families.
    if (Operators.contains(Name)
            ? Link.StaticFlag.empty()
            : Functions.contains(Name) && Functions.contains(MallocOf(Name)) &&
                  (Link.StaticFlag.empty() || Name.starts_with("je_")))
      Wrapped.push_back(Name);
  };
#define HEAPPROF_BUNDLED(Name, Shape) Consider(#Name);
#include "format/Bundled.def"
  return Wrapped;
}

} // namespace heapprof::driver
