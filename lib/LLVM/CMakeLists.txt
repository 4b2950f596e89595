polycover_add_library(LLVM SOURCES
  Addresses.cpp
  Arithmetic.cpp
  ArrayImporter.cpp
  Attempts.cpp
  Callers.cpp
  Changes.cpp
  Collector.cpp
  Complexity.cpp
  Conditions.cpp
  Declarators.cpp
  Divisions.cpp
  Effects.cpp
  Elements.cpp
  Expand.cpp
  Failures.cpp
  Flow.cpp
  ForwardLengths.cpp
  ForwardLoads.cpp
  ForwardRows.cpp
  HandOn.cpp
  Importer.cpp
  Indirect.cpp
  Inliner.cpp
  Inputs.cpp
  Integers.cpp
  Layout.cpp
  Library.cpp
  Loops.cpp
  Masks.cpp
  Measure.cpp
  Naming.cpp
  OpenMP.cpp
  Placer.cpp
  Polynomial.cpp
  Prepare.cpp
  Products.cpp
  RewriteImporter.cpp
  Source.cpp
  Storage.cpp
  Strides.cpp
  Sweeps.cpp
  Symbols.cpp
  Terms.cpp
  Triage.cpp
  Update.cpp
  Uses.cpp
  Variables.cpp
  Witnesses.cpp
  Workspace.cpp
  DEPENDS PolyCover::Analysis)
target_precompile_headers(PolyCoverLLVM PRIVATE Precompiled.h)
target_compile_options(PolyCoverLLVM PRIVATE
  "$<$<CXX_COMPILER_ID:Clang>:SHELL:-Xclang -fno-pch-timestamp>")
