polycover_add_library(MLIR SOURCES
  AccessBuilder.cpp
  Arithmetic.cpp
  Branches.cpp
  Carried.cpp
  DeadFill.cpp
  Effects.cpp
  Expr.cpp
  ExprWalks.cpp
  Folding.cpp
  Importer.cpp
  Interpreter.cpp
  IslBuilder.cpp
  Layouts.cpp
  Linalg.cpp
  Linearizer.cpp
  Lives.cpp
  Loops.cpp
  Memory.cpp
  Names.cpp
  Query.cpp
  Rows.cpp
  TensorEnds.cpp
  Tensors.cpp
  Trace.cpp
  UnitBuilder.cpp
  Validity.cpp
  Vectors.cpp
  Views.cpp
  DEPENDS PolyCover::Analysis PolyCover::Transform MLIR PolyCover::SharedBase)
target_include_directories(PolyCoverMLIR SYSTEM PUBLIC ${MLIR_INCLUDE_DIRS})
target_precompile_headers(PolyCoverMLIR PRIVATE Dialects.h)
target_compile_options(PolyCoverMLIR PRIVATE
  "$<$<CXX_COMPILER_ID:Clang>:SHELL:-Xclang -fno-pch-timestamp>")
