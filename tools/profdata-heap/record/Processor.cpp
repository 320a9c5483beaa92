//===- Processor.cpp - Processors whose programs are recorded -------------===//

#include "tools/profdata-heap/record/Processor.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/BinaryFormat/ELF.h"

using namespace llvm;
using namespace heapprof;
using namespace std::string_view_literals;

constexpr Processor Processors[] = {
    {.ElfMachine = ELF::EM_X86_64,
     .Triple = "x86_64-linux-gnu",
     .Loader = "ld-linux-x86-64.so.2",
     .ExitLoads = {"\xb8\xe7\0\0\0"sv,  // mov $231, %eax
                   "\xc0\xe7\0\0\0"sv}, // mov $231, %rax
     .SystemCall = "\x0f\x05"sv},       // syscall
    {.ElfMachine = ELF::EM_AARCH64,
     .Triple = "aarch64-linux-gnu",
     .Loader = "ld-linux-aarch64.so.1",
     .ExitLoads = {"\xc8\x0b\x80\x52"sv,  // mov w8, #94
                   "\xc8\x0b\x80\xd2"sv}, // mov x8, #94
     .SystemCall = "\x01\0\0\xd4"sv},     // svc #0
};

const Processor *Processor::find(uint16_t ElfMachine) {
  for (const Processor &Each : Processors)
    if (Each.ElfMachine == ElfMachine)
      return &Each;
  return nullptr;
}

const Processor &Processor::own() {
  return *find_if(Processors, [](const Processor &Each) {
    return Each.Triple == HEAPPROF_OWN_TARGET;
  });
}

bool Processor::hasRawExit(StringRef Code) const {
  constexpr size_t MaxDistance = 20;
  for (const StringRef Load : ExitLoads)
    for (size_t At = 0; (At = Code.find(Load, At)) != StringRef::npos; ++At)
      if (Code.substr(At + Load.size(), MaxDistance).contains(SystemCall))
        return true;
  return false;
}
