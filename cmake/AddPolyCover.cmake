# Gives a target of this project its language settings and warnings.
function(polycover_configure_target target)
  set_target_properties(${target} PROPERTIES
    POSITION_INDEPENDENT_CODE ON CXX_STANDARD 17 CXX_EXTENSIONS OFF
    VISIBILITY_INLINES_HIDDEN ON)
  target_compile_options(${target} PRIVATE
    -Wall -Wextra -Wno-missing-field-initializers -fno-exceptions
    # Clang warns inside the std::stable_sort of libstdc++ 12.
    $<$<CXX_COMPILER_ID:Clang>:-Wno-deprecated-declarations>
    $<$<BOOL:${POLYCOVER_WERROR}>:-Werror>)
  if(POLYCOVER_SANITIZE)
    set(sanitizers -fsanitize=address,undefined,fuzzer-no-link)
    target_compile_options(${target} PRIVATE ${sanitizers}
      -fno-sanitize-recover=all -gline-tables-only)
    target_link_options(${target} PRIVATE ${sanitizers})
  endif()
endfunction()

# Installs a target. The prefix is laid out like the build folder.
function(polycover_install_target target folder)
  if(POLYCOVER_INSTALL)
    set_target_properties(${target} PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
    install(TARGETS ${target} EXPORT PolyCoverTargets DESTINATION ${folder})
  endif()
endfunction()

# polycover_add_library(Name SOURCES ... DEPENDS ...) makes PolyCover::Name.
function(polycover_add_library name)
  cmake_parse_arguments(ARG "" "" "SOURCES;DEPENDS" ${ARGN})
  add_library(PolyCover${name} STATIC ${ARG_SOURCES})
  add_library(PolyCover::${name} ALIAS PolyCover${name})
  set_target_properties(PolyCover${name} PROPERTIES EXPORT_NAME ${name})
  polycover_configure_target(PolyCover${name})
  target_include_directories(PolyCover${name} PUBLIC
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>)
  target_link_libraries(PolyCover${name} PUBLIC
    PolyCover::Headers ${ARG_DEPENDS})
  polycover_install_target(PolyCover${name} lib)
endfunction()

# polycover_add_front_end(polycover-name SOURCES ... DEPENDS ...) makes a
# program that the driver starts.
function(polycover_add_front_end name)
  cmake_parse_arguments(ARG "" "" "SOURCES;DEPENDS" ${ARGN})
  add_executable(${name} ${ARG_SOURCES})
  polycover_configure_target(${name})
  set_target_properties(${name} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/libexec/polycover)
  target_link_libraries(${name} PRIVATE PolyCover::Driver ${ARG_DEPENDS})
  polycover_install_target(${name} libexec/polycover)
endfunction()

# polycover_add_plugin(Name SOURCES ... DEPENDS ...) makes lib/Name.so.
function(polycover_add_plugin name)
  cmake_parse_arguments(ARG "" "" "SOURCES;DEPENDS" ${ARGN})
  add_library(${name}Plugin MODULE ${ARG_SOURCES})
  polycover_configure_target(${name}Plugin)
  set_target_properties(${name}Plugin PROPERTIES PREFIX "" OUTPUT_NAME ${name})
  target_link_libraries(${name}Plugin PRIVATE ${ARG_DEPENDS})
  add_library(PolyCover::${name}Plugin ALIAS ${name}Plugin)
  polycover_install_target(${name}Plugin lib)
endfunction()
