heapprof_add_unit_test(import-tests
  SOURCES ImportTest.cpp
  LIBRARIES heapprof-test-profiles)
target_compile_definitions(import-tests PRIVATE
  SAMPLES="${PROJECT_SOURCE_DIR}/test/lit/import/Inputs/samples/")

# The fuzzers run outside CI, but what they share must still compile.
add_dependencies(unit-tests heapprof-fuzz-checks)
