polycover_add_library(Polly SOURCES
  Check.cpp
  Detection.cpp
  ImportPhase.cpp
  Products.cpp
  Rejected.cpp
  ScopImporter.cpp
  ScopShape.cpp
  ScopSizes.cpp
  Surroundings.cpp
  DEPENDS PolyCover::Analysis PolyCover::JSCoP PolyCover::LLVM)
target_precompile_headers(PolyCoverPolly PRIVATE <polly/ScopInfo.h>)
target_compile_options(PolyCoverPolly PRIVATE
  "$<$<CXX_COMPILER_ID:Clang>:SHELL:-Xclang -fno-pch-timestamp>")
