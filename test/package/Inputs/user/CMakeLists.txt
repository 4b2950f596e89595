cmake_minimum_required(VERSION 3.25)
project(User CXX)

if(REPOSITORY)
  include(FetchContent)
  FetchContent_Declare(PolyCover GIT_REPOSITORY ${REPOSITORY} GIT_TAG main)
  FetchContent_MakeAvailable(PolyCover)
else()
  find_package(PolyCover 0.1 REQUIRED)
endif()

add_executable(user user.cpp)
target_link_libraries(user PRIVATE
  PolyCover::JSCoP PolyCover::Analysis PolyCover::StaticBase)

file(GENERATE OUTPUT tools.txt CONTENT "$<TARGET_FILE:PolyCover::polycover>
$<TARGET_FILE:PolyCover::PolyCoverPlugin>
")
