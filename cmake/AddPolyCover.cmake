# Gives a target of this project its language settings and warnings.
function(polycover_configure_target target)
  set_target_properties(${target} PROPERTIES
    POSITION_INDEPENDENT_CODE ON CXX_STANDARD 17 CXX_EXTENSIONS OFF
    VISIBILITY_INLINES_HIDDEN ON)
  target_compile_options(${target} PRIVATE
    -Wall -Wextra -Wno-missing-field-initializers -fno-exceptions
    $<$<BOOL:${POLYCOVER_WERROR}>:-Werror>)
endfunction()

# polycover_add_library(Name SOURCES ... DEPENDS ...) makes PolyCover::Name.
function(polycover_add_library name)
  cmake_parse_arguments(ARG "" "" "SOURCES;DEPENDS" ${ARGN})
  add_library(PolyCover${name} STATIC ${ARG_SOURCES})
  add_library(PolyCover::${name} ALIAS PolyCover${name})
  set_target_properties(PolyCover${name} PROPERTIES EXPORT_NAME ${name})
  polycover_configure_target(PolyCover${name})
  target_include_directories(PolyCover${name} PUBLIC
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
  target_link_libraries(PolyCover${name} PUBLIC
    PolyCover::Headers ${ARG_DEPENDS})
endfunction()
