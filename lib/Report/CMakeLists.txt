polycover_add_library(Report SOURCES
  Counters.cpp
  HTML.cpp
  JSON.cpp
  Legend.cpp
  Paths.cpp
  Report.cpp
  SARIF.cpp
  SVG.cpp
  Sources.cpp
  Text.cpp
  TextMap.cpp
  Wording.cpp
  DEPENDS PolyCover::Analysis)
target_compile_definitions(PolyCoverReport PRIVATE
  POLYCOVER_VERSION="${PROJECT_VERSION}")
