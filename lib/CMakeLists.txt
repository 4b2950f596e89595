add_subdirectory(Support)
add_subdirectory(Model)
add_subdirectory(Analysis)
