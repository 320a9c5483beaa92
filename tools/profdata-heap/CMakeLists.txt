# Everything but the command line, so that unit tests can link it.
add_library(heapprof-report STATIC)
target_link_libraries(heapprof-report PUBLIC heapprof-profile)

add_executable(profdata-heap profdata-heap.cpp)
target_link_libraries(profdata-heap PRIVATE heapprof-report)
target_link_options(profdata-heap PRIVATE LINKER:--as-needed LINKER:--gc-sections)
set_source_files_properties(profdata-heap.cpp PROPERTIES
  COMPILE_DEFINITIONS HEAPPROF_VERSION="${PROJECT_VERSION}")
set_target_properties(profdata-heap PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)

heapprof_precompile(support heapprof-report profdata-heap)

install(TARGETS profdata-heap DESTINATION bin)
install(FILES profdata-heap.1 DESTINATION share/man/man1)

# Only a processor that has a folder in attach/ gets `top` and `record --pid`.
if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/attach/${HEAPPROF_PROCESSOR})
  set(can_attach ON)
endif()

heapprof_add_subdirectories()
