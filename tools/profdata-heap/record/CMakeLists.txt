target_sources(profdata-heap PRIVATE
  Environment.cpp
  Executable.cpp
  Processor.cpp
  ProfilePath.cpp)
target_compile_definitions(profdata-heap PRIVATE
  HEAPPROF_LIB_DIR="${HEAPPROF_LIB_DIR}"
  HEAPPROF_OWN_TARGET="${HEAPPROF_PROCESSOR}-linux-gnu")
