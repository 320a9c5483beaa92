# See EntryPoints.S.
set(runtime_flags -mno-avx)
