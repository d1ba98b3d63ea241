find_package(CLI11 REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(pumice ${sources})
target_link_libraries(pumice PRIVATE pumice_run pumice_sweep pumice_bench pumice_parallel CLI11::CLI11)
if(TARGET pumice_mpi)
  add_dependencies(pumice pumice_mpi)
endif()
# Nothing here is hot, and CLI11 is slow to optimise.
target_compile_options(pumice PRIVATE -O1)
set_source_files_properties(main.cpp PROPERTIES COMPILE_DEFINITIONS PUMICE_VERSION="${PROJECT_VERSION}")

# `pumice new` names it for editors.
configure_file(${PROJECT_SOURCE_DIR}/docs/case.schema.json ${PROJECT_BINARY_DIR} COPYONLY)
install(FILES ${PROJECT_SOURCE_DIR}/docs/case.schema.json DESTINATION share/pumice)
