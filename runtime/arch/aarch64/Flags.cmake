# A program keeps its branch protection only if all that it links has it too.
set(freestanding_flags -mbranch-protection=standard)
