cmake_minimum_required(VERSION 3.25)
project(PolyCover VERSION 0.1.0 LANGUAGES C CXX
  DESCRIPTION "A polyhedral coverage checker")

option(POLYCOVER_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(POLYCOVER_INSTALL "Install and package" ${PROJECT_IS_TOP_LEVEL})
option(POLYCOVER_SANITIZE "Build with ASan, UBSan and the fuzzers" OFF)
option(POLYCOVER_WERROR "Treat compiler warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

include(cmake/Dependencies.cmake)
include(cmake/AddPolyCover.cmake)

option(POLYCOVER_ENABLE_MLIR "Build the MLIR front end and plugin" ${MLIR_FOUND})
if(NOT POLYCOVER_ENABLE_MLIR)
  message(STATUS "polycover is built without MLIR")
endif()

add_subdirectory(lib)
add_subdirectory(tools)
if(POLYCOVER_INSTALL)
  include(cmake/Packaging.cmake)
endif()
if(POLYCOVER_BUILD_TESTS)
  enable_testing()
  add_subdirectory(test)
endif()
