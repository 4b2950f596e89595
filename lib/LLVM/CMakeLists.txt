polycover_add_library(LLVM SOURCES
  Library.cpp
  Source.cpp
  Storage.cpp
  Variables.cpp
  DEPENDS PolyCover::Analysis)
target_precompile_headers(PolyCoverLLVM PRIVATE Precompiled.h)
target_compile_options(PolyCoverLLVM PRIVATE
  "$<$<CXX_COMPILER_ID:Clang>:SHELL:-Xclang -fno-pch-timestamp>")
