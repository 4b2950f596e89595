# Installs what is not a target, and describes the Debian package.

include(CMakePackageConfigHelpers)

set(package_dir lib/cmake/PolyCover)
configure_file(cmake/PolyCoverConfig.cmake.in PolyCoverConfig.cmake @ONLY)
write_basic_package_version_file(PolyCoverConfigVersion.cmake
  COMPATIBILITY SameMinorVersion)
install(EXPORT PolyCoverTargets NAMESPACE PolyCover::
  DESTINATION ${package_dir})
install(FILES
  cmake/Dependencies.cmake
  ${PROJECT_BINARY_DIR}/PolyCoverConfig.cmake
  ${PROJECT_BINARY_DIR}/PolyCoverConfigVersion.cmake
  DESTINATION ${package_dir})

if(NOT POLYCOVER_ENABLE_MLIR)
  set(without_mlir PATTERN MLIR EXCLUDE)
endif()
install(DIRECTORY include/polycover DESTINATION include ${without_mlir})
install(FILES README.md CHANGELOG.md DESTINATION share/doc/polycover)
install(FILES LICENSE DESTINATION share/doc/polycover RENAME copyright)
install(DIRECTORY docs examples jscop DESTINATION share/doc/polycover)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME polycover)
set(CPACK_PACKAGE_CONTACT "The polycover project"
  CACHE STRING "The maintainer of the package")
set(CPACK_PACKAGE_DESCRIPTION
  "Proves that the writes in C, C++, LLVM IR, MLIR or JSCoP cover an array at
all run-time sizes, or shows an element that they miss.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# dpkg-shlibdeps misses libLLVM, which it finds through a development link.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "clang-22, libllvm22")
# The hosts of the plugins, and what programs that use the libraries need.
set(CPACK_DEBIAN_PACKAGE_SUGGESTS
  "llvm-22, llvm-22-dev, libpolly-22-dev, libzstd-dev, zlib1g-dev")
if(POLYCOVER_ENABLE_MLIR)
  string(APPEND CPACK_DEBIAN_PACKAGE_SUGGESTS ", mlir-22-tools, libmlir-22-dev")
endif()
include(CPack)
