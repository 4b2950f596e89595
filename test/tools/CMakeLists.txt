# A second prefix, in which the driver finds the fake in place of each front
# end. The driver is copied, since it looks beside its real path.
set(prefix ${CMAKE_CURRENT_BINARY_DIR}/fake)

add_executable(fake-front-end FakeFrontEnd.cpp)
polycover_configure_target(fake-front-end)
target_link_libraries(fake-front-end PRIVATE
  PolyCover::Driver PolyCover::StaticBase)
set_target_properties(fake-front-end PROPERTIES OUTPUT_NAME polycover-llvm
  RUNTIME_OUTPUT_DIRECTORY ${prefix}/libexec/polycover)

add_custom_command(OUTPUT ${prefix}/bin/polycover
  COMMAND ${CMAKE_COMMAND} -E copy $<TARGET_FILE:polycover>
    ${prefix}/bin/polycover
  COMMAND ${CMAKE_COMMAND} -E create_symlink polycover-llvm
    ${prefix}/libexec/polycover/polycover-mlir
  DEPENDS polycover fake-front-end)
add_custom_target(fake-prefix ALL DEPENDS ${prefix}/bin/polycover)
