polycover_add_library(Support SOURCES
  Budget.cpp
  Isl.cpp
  IslParse.cpp
  Relation.cpp)
