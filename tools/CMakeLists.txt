add_subdirectory(polycover)
