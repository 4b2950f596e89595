polycover_add_library(Support SOURCES
  Budget.cpp
  Isl.cpp
  IslParse.cpp
  JSONText.cpp
  Relation.cpp)
