find_package(GTest REQUIRED)

add_executable(polycover-unit-tests
  CoverageTest.cpp
  DifferentialTest.cpp
  FillPlanTest.cpp
  FindingsTest.cpp
  JSCoPTest.cpp
  MatmulTest.cpp
  Oracle.cpp
  PictureTest.cpp
  RandomProgram.cpp
  SupportTest.cpp
  WordingTest.cpp)
polycover_configure_target(polycover-unit-tests)
set_target_properties(polycover-unit-tests PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(polycover-unit-tests PRIVATE
  PolyCover::Driver PolyCover::Transform PolyCover::StaticBase
  GTest::gtest_main)
add_test(NAME unit COMMAND polycover-unit-tests --gtest_brief=1)

if(POLYCOVER_ENABLE_MLIR)
  add_executable(polycover-mlir-tests MLIRQueryTest.cpp)
  polycover_configure_target(polycover-mlir-tests)
  set_target_properties(polycover-mlir-tests PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  target_link_libraries(polycover-mlir-tests PRIVATE
    PolyCover::MLIR GTest::gtest_main)
  add_test(NAME mlir-unit COMMAND polycover-mlir-tests --gtest_brief=1)
endif()
