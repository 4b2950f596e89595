add_executable(polycover-llvm
  CompilerFlags.cpp
  Load.cpp
  polycover-llvm.cpp)
polycover_configure_target(polycover-llvm)
set_target_properties(polycover-llvm PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/libexec/polycover)
target_compile_definitions(polycover-llvm PRIVATE
  POLYCOVER_CLANG="${LLVM_TOOLS_BINARY_DIR}/clang")
target_link_libraries(polycover-llvm PRIVATE
  PolyCover::Driver PolyCover::LLVM PolyCover::SharedBase)
