polycover_add_library(Analysis SOURCES
  Results.cpp
  DEPENDS PolyCover::Model)
