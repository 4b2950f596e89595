polycover_add_library(Transform SOURCES
  Expression.cpp
  FillPlan.cpp
  Rows.cpp
  DEPENDS PolyCover::Analysis)
add_subdirectory(LLVM)
