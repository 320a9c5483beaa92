# A project of its own, for any C++17 compiler. With P as the prefix of heapprof:
#
#   cmake -S . -B build -DCMAKE_PREFIX_PATH=P
cmake_minimum_required(VERSION 3.20)
project(top-sites CXX)

find_package(heapprof 0.1 REQUIRED)

add_executable(top-sites top-sites.cpp)
target_link_libraries(top-sites PRIVATE heapprof::reader)
