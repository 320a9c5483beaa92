target_sources(heapprof-profile PRIVATE
  BinaryLocator.cpp
  Debuginfod.cpp
  DwarfReader.cpp
  ElfFile.cpp
  ElfSymbolizer.cpp
  FoldedCode.cpp
  SymbolTable.cpp)

# MiniDebugInfo is compressed with xz, which LLVM does not read.
find_package(LibLZMA REQUIRED)
target_include_directories(heapprof-profile SYSTEM PRIVATE ${LIBLZMA_INCLUDE_DIRS})
target_link_libraries(heapprof-profile PRIVATE ${LIBLZMA_LIBRARIES})
