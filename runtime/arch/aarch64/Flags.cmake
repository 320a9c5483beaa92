# A program keeps its branch protection only if the runtime has it too.
set(arch_flags -mbranch-protection=standard)
