# Experiments behind docs/internals/design.md: `cmake --build build -t design-experiments`.
find_package(Threads REQUIRED)

add_executable(design-counters EXCLUDE_FROM_ALL Counters.cpp)
target_link_libraries(design-counters PRIVATE Threads::Threads)

add_executable(design-records EXCLUDE_FROM_ALL
  Records.cpp
  ../../runtime/os/File.cpp
  ../../runtime/os/Memory.cpp
  ../../runtime/os/Process.cpp
  ../../runtime/support/Arena.cpp
  ../../runtime/tracking/ObjectTable.cpp)

add_custom_target(design-experiments
  COMMAND design-counters
  COMMAND design-records
  USES_TERMINAL)
