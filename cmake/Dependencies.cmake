# Finds LLVM and offers it in three forms:
#   PolyCover::Headers     the headers of LLVM and of Polly's isl
#   PolyCover::StaticBase  static isl and LLVM Support, for a quick start-up
#   PolyCover::SharedBase  libLLVM, which holds Polly and the same isl
# The libraries use only the headers; each program picks one of the bases.

find_package(LLVM 22.1 REQUIRED CONFIG HINTS /usr/lib/llvm-22)
find_package(Threads REQUIRED)
find_library(POLYCOVER_ISL_LIBRARY PollyISL HINTS ${LLVM_LIBRARY_DIR} REQUIRED)
if(POLYCOVER_ENABLE_MLIR)
  find_package(MLIR REQUIRED CONFIG HINTS ${LLVM_LIBRARY_DIR}/cmake/mlir)
elseif(NOT DEFINED POLYCOVER_ENABLE_MLIR)
  find_package(MLIR QUIET CONFIG HINTS ${LLVM_LIBRARY_DIR}/cmake/mlir)
endif()

if(NOT TARGET PolyCover::Headers)
  add_library(PolyCover::Headers INTERFACE IMPORTED GLOBAL)
  target_include_directories(PolyCover::Headers INTERFACE
    ${LLVM_INCLUDE_DIRS} ${LLVM_INCLUDE_DIR}/polly)
  target_compile_features(PolyCover::Headers INTERFACE cxx_std_17)
  if(NOT LLVM_ENABLE_RTTI)
    target_compile_options(PolyCover::Headers INTERFACE -fno-rtti)
  endif()

  add_library(PolyCover::StaticBase INTERFACE IMPORTED GLOBAL)
  target_link_libraries(PolyCover::StaticBase INTERFACE
    PolyCover::Headers ${POLYCOVER_ISL_LIBRARY} LLVMSupport Threads::Threads)
  target_link_options(PolyCover::StaticBase INTERFACE LINKER:--as-needed)

  add_library(PolyCover::SharedBase INTERFACE IMPORTED GLOBAL)
  target_link_libraries(PolyCover::SharedBase INTERFACE
    PolyCover::Headers LLVM Threads::Threads)
endif()
