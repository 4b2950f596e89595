# Without POLYCOVER_SANITIZE the fuzzers are only compiled, to keep them sound.
foreach(name JSCoP Options)
  if(POLYCOVER_SANITIZE)
    add_executable(fuzz-${name} ${name}Fuzzer.cpp)
    target_link_options(fuzz-${name} PRIVATE -fsanitize=fuzzer)
  else()
    add_library(fuzz-${name} OBJECT ${name}Fuzzer.cpp)
  endif()
  polycover_configure_target(fuzz-${name})
  target_link_libraries(fuzz-${name} PRIVATE
    PolyCover::Analysis PolyCover::JSCoP PolyCover::StaticBase)
endforeach()
