polycover_add_plugin(PolyCoverMLIR SOURCES Plugin.cpp
  DEPENDS PolyCover::MLIR PolyCover::Report)
