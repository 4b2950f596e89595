polycover_add_library(Analysis SOURCES
  ArrayCheck.cpp
  Bounds.cpp
  Check.cpp
  Coverage.cpp
  DeadWrites.cpp
  Evidence.cpp
  Extent.cpp
  Gap.cpp
  Matmul.cpp
  Order.cpp
  Overlap.cpp
  Reads.cpp
  Results.cpp
  Sets.cpp
  Subject.cpp
  Survival.cpp
  Wording.cpp
  DEPENDS PolyCover::Model)
