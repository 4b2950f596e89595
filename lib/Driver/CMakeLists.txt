polycover_add_library(Driver SOURCES
  Channel.cpp
  CommandLine.cpp
  CompileCommands.cpp
  Driver.cpp
  FrontEnd.cpp
  InputKinds.cpp
  Inputs.cpp
  JSCoPFrontEnd.cpp
  Output.cpp
  Progress.cpp
  Run.cpp
  Worker.cpp
  DEPENDS PolyCover::JSCoP PolyCover::Report)
target_compile_definitions(PolyCoverDriver PRIVATE
  POLYCOVER_VERSION="${PROJECT_VERSION}")
