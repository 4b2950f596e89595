polycover_add_library(JSCoP SOURCES
  Document.cpp
  Importer.cpp
  RelationReader.cpp
  DEPENDS PolyCover::Model)
