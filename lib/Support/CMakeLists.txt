polycover_add_library(Support SOURCES
  Budget.cpp
  Files.cpp
  Isl.cpp
  IslParse.cpp
  JSONText.cpp
  Relation.cpp)
