add_subdirectory(polycover)
if(POLYCOVER_ENABLE_MLIR AND POLYCOVER_BUILD_TESTS)
  add_subdirectory(bench/peers)
endif()
