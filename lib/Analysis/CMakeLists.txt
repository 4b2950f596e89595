polycover_add_library(Analysis SOURCES
  ArrayCheck.cpp
  Bounds.cpp
  Check.cpp
  Coverage.cpp
  DeadWrites.cpp
  Drawing.cpp
  Evidence.cpp
  Explain.cpp
  Extent.cpp
  Matmul.cpp
  Order.cpp
  Overlap.cpp
  Painter.cpp
  Raster.cpp
  Reads.cpp
  Results.cpp
  Sets.cpp
  Subject.cpp
  Survival.cpp
  Wording.cpp
  DEPENDS PolyCover::Model)
