polycover_add_front_end(polycover-mlir SOURCES polycover-mlir.cpp
  DEPENDS PolyCover::MLIR)
