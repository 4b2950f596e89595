add_executable(polycover polycover.cpp)
polycover_configure_target(polycover)
target_link_libraries(polycover PRIVATE PolyCover::Driver PolyCover::StaticBase)
