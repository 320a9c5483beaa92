target_sources(profdata-heap PRIVATE Executable.cpp Record.cpp)
target_compile_definitions(profdata-heap PRIVATE
  HEAPPROF_LIB_DIR="${HEAPPROF_LIB_DIR}")
