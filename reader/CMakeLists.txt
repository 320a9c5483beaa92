# libheapprof_reader, which other projects link as heapprof::reader.
set(header ${PROJECT_SOURCE_DIR}/include/heapprof/reader.h)
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/Exports.map)

foreach(part MAJOR MINOR)
  file(STRINGS ${header} line REGEX "^#define HEAPPROF_READER_VERSION_${part} ")
  string(REGEX MATCH "[0-9]+" version_${part} "${line}")
endforeach()

add_library(heapprof-reader SHARED Reader.cpp)
target_include_directories(heapprof-reader PUBLIC ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(heapprof-reader PRIVATE heapprof-profile)
target_link_options(heapprof-reader PRIVATE
  LINKER:--version-script=${exports} LINKER:--no-undefined LINKER:--as-needed)
set_target_properties(heapprof-reader PROPERTIES
  OUTPUT_NAME heapprof_reader
  VERSION ${version_MAJOR}.${version_MINOR}
  SOVERSION ${version_MAJOR}
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib
  LINK_DEPENDS ${exports}
  VISIBILITY_INLINES_HIDDEN ON
  INSTALL_RPATH_USE_LINK_PATH ON)

configure_file(${header} ${PROJECT_BINARY_DIR}/include/heapprof/reader.h COPYONLY)
install(FILES ${header} DESTINATION include/heapprof)
install(TARGETS heapprof-reader DESTINATION lib)
