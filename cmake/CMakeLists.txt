# The package for find_package(heapprof), in the build tree and installed.
include(CMakePackageConfigHelpers)

set(package_dir lib/cmake/heapprof)
set(built_dir ${PROJECT_BINARY_DIR}/${package_dir})

configure_package_config_file(heapprofConfig.cmake.in
  ${built_dir}/heapprofConfig.cmake INSTALL_DESTINATION ${package_dir})
write_basic_package_version_file(${built_dir}/heapprofConfigVersion.cmake
  COMPATIBILITY SameMinorVersion)
configure_file(HeapProfTargetFunctions.cmake ${built_dir}/ COPYONLY)

install(DIRECTORY ${built_dir}/ DESTINATION ${package_dir})
