polycover_add_library(Model SOURCES
  Accesses.cpp
  UserSizes.cpp
  DEPENDS PolyCover::Support)
