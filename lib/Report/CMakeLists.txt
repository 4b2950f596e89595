polycover_add_library(Report SOURCES
  Counters.cpp
  JSON.cpp
  Paths.cpp
  Report.cpp
  Text.cpp
  Wording.cpp
  DEPENDS PolyCover::Analysis)
