find_package(Protobuf REQUIRED)
find_package(ZLIB REQUIRED)
find_path(ZSTD_INCLUDE_DIR zstd.h REQUIRED)
find_library(ZSTD_LIBRARY zstd REQUIRED)

set(schema ${PROJECT_SOURCE_DIR}/format/heapdata.proto)
set(generated_dir ${PROJECT_BINARY_DIR}/generated)
file(MAKE_DIRECTORY ${generated_dir})
add_custom_command(
  OUTPUT ${generated_dir}/heapdata.pb.cc ${generated_dir}/heapdata.pb.h
  COMMAND protobuf::protoc --cpp_out=${generated_dir}
          --proto_path=${PROJECT_SOURCE_DIR}/format ${schema}
  DEPENDS ${schema})
set_source_files_properties(${generated_dir}/heapdata.pb.cc
  PROPERTIES COMPILE_OPTIONS -w)

# The compiler plugin links this too. Being an archive, it gives the plugin only
# what that calls, and so not the symbolizer.
add_library(heapprof-profile STATIC
  BinaryLocator.cpp
  Classify.cpp
  Container.cpp
  Debuginfod.cpp
  DwarfReader.cpp
  ElfFile.cpp
  ElfSymbolizer.cpp
  Figures.cpp
  InputFile.cpp
  InputLimits.cpp
  Load.cpp
  MergedFile.cpp
  ObjectType.cpp
  Profile.cpp
  ProfileBuilder.cpp
  RawFile.cpp
  RawImporter.cpp
  TextFile.cpp
  Thresholds.cpp
  Units.cpp
  Usage.cpp
  hints/CallSites.cpp
  hints/Decisions.cpp
  hints/Placements.cpp
  hints/Plan.cpp
  hints/PlanMessage.cpp
  import/DumpParser.cpp
  import/HeapDump.cpp
  import/Heaptrack.cpp
  import/Import.cpp
  import/LineReader.cpp
  import/RunBuilder.cpp
  ${generated_dir}/heapdata.pb.cc)
target_include_directories(heapprof-profile SYSTEM
  PRIVATE ${generated_dir} ${ZSTD_INCLUDE_DIR} ${ZLIB_INCLUDE_DIRS})
target_link_libraries(heapprof-profile
  PUBLIC heapprof-llvm-headers
  PRIVATE protobuf::libprotobuf-lite ${ZSTD_LIBRARY} ${ZLIB_LIBRARIES})
set_target_properties(heapprof-profile PROPERTIES
  CXX_VISIBILITY_PRESET hidden
  VISIBILITY_INLINES_HIDDEN ON)

configure_file(${schema} ${PROJECT_BINARY_DIR}/share/heapprof/heapdata.proto COPYONLY)
install(FILES ${schema} DESTINATION share/heapprof)
