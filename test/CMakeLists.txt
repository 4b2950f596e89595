find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)
find_program(POLYCOVER_LIT NAMES lit llvm-lit HINTS ${LLVM_TOOLS_BINARY_DIR}
  REQUIRED)

add_subdirectory(fuzz)
add_subdirectory(tools)
add_subdirectory(unit)

configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)
add_test(NAME lit COMMAND ${POLYCOVER_LIT} -sv ${CMAKE_CURRENT_BINARY_DIR})
