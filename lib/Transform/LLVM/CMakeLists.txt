polycover_add_library(LLVMTransform SOURCES
  DeadFill.cpp
  Rewriter.cpp
  DEPENDS PolyCover::LLVM PolyCover::Transform)
