polycover_add_library(Support SOURCES
  Budget.cpp
  Count.cpp
  Cuts.cpp
  Files.cpp
  Footprint.cpp
  Forms.cpp
  Image.cpp
  Isl.cpp
  IslParse.cpp
  JSONFile.cpp
  Partition.cpp
  Relation.cpp
  Sketch.cpp
  Watchdog.cpp
  DEPENDS Threads::Threads)

find_path(POLYCOVER_RAPIDJSON_INCLUDE_DIR rapidjson/reader.h REQUIRED)
target_include_directories(PolyCoverSupport SYSTEM PRIVATE
  ${POLYCOVER_RAPIDJSON_INCLUDE_DIR})
