polycover_add_front_end(polycover-llvm SOURCES
  CompilerFlags.cpp
  Load.cpp
  polycover-llvm.cpp
  DEPENDS PolyCover::Polly PolyCover::SharedBase)
target_compile_definitions(polycover-llvm PRIVATE
  POLYCOVER_CLANG="${LLVM_TOOLS_BINARY_DIR}/clang")
