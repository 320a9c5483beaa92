target_sources(profdata-heap PRIVATE Environment.cpp Executable.cpp ProfilePath.cpp)
target_compile_definitions(profdata-heap PRIVATE
  HEAPPROF_LIB_DIR="${HEAPPROF_LIB_DIR}")
