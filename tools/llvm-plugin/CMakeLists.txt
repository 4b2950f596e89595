polycover_add_plugin(PolyCover SOURCES
  CoveragePass.cpp
  Plugin.cpp
  DEPENDS PolyCover::LLVMTransform PolyCover::Polly PolyCover::Report
  PolyCover::SharedBase)
target_compile_definitions(PolyCoverPlugin PRIVATE
  POLYCOVER_VERSION="${PROJECT_VERSION}")
