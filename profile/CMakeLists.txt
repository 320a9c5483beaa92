# Only protobuf's own package knows of Abseil, and older versions have none.
find_package(Protobuf CONFIG QUIET)
if(NOT Protobuf_FOUND)
  find_package(Protobuf REQUIRED)
endif()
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

add_library(heapprof-schema STATIC ${generated_dir}/heapdata.pb.cc)
target_include_directories(heapprof-schema SYSTEM PUBLIC ${generated_dir})
target_link_libraries(heapprof-schema PUBLIC protobuf::libprotobuf-lite)

# All that the compiler plugin needs, once for each LLVM. It names no LLVM
# library, since the plugin uses the compiler's own.
foreach(version IN LISTS HEAPPROF_TOOLCHAINS)
  set(reader heapprof-plan-reader-${version})
  add_library(${reader} STATIC
    io/Container.cpp
    io/InputFile.cpp
    io/InputLimits.cpp
    io/Payload.cpp
    io/StoredPlan.cpp
    io/TextFile.cpp
    model/Units.cpp)
  target_include_directories(${reader} SYSTEM PRIVATE ${ZSTD_INCLUDE_DIR})
  target_link_libraries(${reader}
    PUBLIC heapprof-llvm-${version}-headers
    PRIVATE heapprof-schema ${ZSTD_LIBRARY})
  list(APPEND readers ${reader})
endforeach()

add_library(heapprof-profile STATIC
  analysis/CallTree.cpp
  analysis/Cost.cpp
  analysis/Demangle.cpp
  analysis/FrameTable.cpp
  analysis/Groups.cpp
  analysis/Names.cpp
  analysis/PermanentBlocks.cpp
  analysis/Residency.cpp
  analysis/RustDemangle.cpp
  analysis/Selection.cpp
  analysis/StructView.cpp
  analysis/Suppressions.cpp
  analysis/UsageSummary.cpp
  analysis/View.cpp
  import/DumpParser.cpp
  import/ForeignProfile.cpp
  import/HeapDump.cpp
  import/Heaptrack.cpp
  import/Inputs.cpp
  import/LineReader.cpp
  import/Load.cpp
  import/RawImporter.cpp
  import/RawSurvey.cpp
  import/RunBuilder.cpp
  io/MergedFile.cpp
  io/RawFile.cpp
  io/StoredSurvey.cpp
  model/Classify.cpp
  model/Figures.cpp
  model/Moments.cpp
  model/ObjectType.cpp
  model/Profile.cpp
  model/ProfileBuilder.cpp
  model/Thresholds.cpp
  model/Usage.cpp
  plan/CallSites.cpp
  plan/Decisions.cpp
  plan/Placements.cpp
  plan/Planner.cpp)
target_include_directories(heapprof-profile SYSTEM
  PRIVATE ${ZSTD_INCLUDE_DIR} ${ZLIB_INCLUDE_DIRS})
# Not libLLVM.so, whose loading would add to the time, the peak memory and the
# address space of every recorded program.
target_link_libraries(heapprof-profile
  PUBLIC heapprof-plan-reader-${LLVM_VERSION_MAJOR}
         LLVMDebugInfoDWARF LLVMDemangle LLVMObject LLVMSupport
  PRIVATE heapprof-schema ${ZSTD_LIBRARY} ${ZLIB_LIBRARIES})

heapprof_precompile(support heapprof-profile)

add_subdirectory(symbolize)

set_target_properties(heapprof-schema ${readers} heapprof-profile PROPERTIES
  CXX_VISIBILITY_PRESET hidden
  VISIBILITY_INLINES_HIDDEN ON)

configure_file(${schema} ${PROJECT_BINARY_DIR}/share/heapprof/heapdata.proto COPYONLY)
install(FILES ${schema} DESTINATION share/heapprof)
