add_executable(polycover-peers Peers.cpp)
polycover_configure_target(polycover-peers)
set_target_properties(polycover-peers PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bench)
target_link_libraries(polycover-peers PRIVATE
  $<TARGET_FILE:MLIRPresburger> PolyCover::StaticBase)
