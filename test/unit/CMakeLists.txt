# Unit tests stay out of the default build: `cmake --build . -t unit-tests`.
add_custom_target(unit-tests)

function(heapprof_add_unit_test name)
  cmake_parse_arguments(ARG "" "" "SOURCES;LIBRARIES" ${ARGN})
  add_executable(${name} EXCLUDE_FROM_ALL ${ARG_SOURCES})
  target_link_libraries(${name} PRIVATE ${ARG_LIBRARIES} GTest::gtest_main)
  set_target_properties(${name} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test/unit/bin)
  add_dependencies(unit-tests ${name})
endfunction()

add_subdirectory(profile)

add_subdirectory(runtime)
