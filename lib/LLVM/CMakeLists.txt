polycover_add_library(LLVM SOURCES
  Addresses.cpp
  ArrayImporter.cpp
  Attempts.cpp
  Collector.cpp
  Complexity.cpp
  Conditions.cpp
  Declarators.cpp
  Effects.cpp
  Flow.cpp
  ForwardLoads.cpp
  HandOn.cpp
  Importer.cpp
  Integers.cpp
  Layout.cpp
  Library.cpp
  Loops.cpp
  Measure.cpp
  Naming.cpp
  Placer.cpp
  Polynomial.cpp
  Prepare.cpp
  Products.cpp
  Source.cpp
  Storage.cpp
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
