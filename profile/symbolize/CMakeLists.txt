target_sources(heapprof-profile PRIVATE
  BinaryLocator.cpp
  Debuginfod.cpp
  DwarfReader.cpp
  ElfFile.cpp
  ElfSymbolizer.cpp)
