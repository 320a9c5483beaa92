# A program keeps its branch protection only if all that it links has it too.
# Without a PLT, Clang would call libgcc's atomic operations through a pointer,
# and they have no landing pads.
set(freestanding_flags -mbranch-protection=standard -fplt)
