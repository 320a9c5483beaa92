# scripts/fuzz builds these, in a tree where all code has the sanitizers.
function(heapprof_add_fuzzer name source)
  add_executable(${name} EXCLUDE_FROM_ALL ${source})
  target_link_libraries(${name} PRIVATE heapprof-fuzz-checks)
  target_link_options(${name} PRIVATE -fsanitize=fuzzer)
endfunction()

add_library(heapprof-fuzz-checks STATIC EXCLUDE_FROM_ALL Checks.cpp)
target_link_libraries(heapprof-fuzz-checks PUBLIC heapprof-report)

heapprof_add_fuzzer(raw-fuzzer RawFuzzer.cpp)
heapprof_add_fuzzer(merged-fuzzer MergedFuzzer.cpp)
heapprof_add_fuzzer(import-fuzzer ImportFuzzer.cpp)
