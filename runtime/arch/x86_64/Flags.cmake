# See EntryPoints.S.
set(arch_flags -mno-avx)
