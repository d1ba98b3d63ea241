# The package is put together in python/pumice of the build folder, and installed as the component `python`.
if(NOT SKBUILD AND EXISTS ${PROJECT_SOURCE_DIR}/build/venv)
  set(Python_EXECUTABLE ${PROJECT_SOURCE_DIR}/build/venv/bin/python CACHE FILEPATH "The Python to build the module for")
endif()
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir OUTPUT_VARIABLE nanobind_ROOT
                OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind REQUIRED)

set(package ${PROJECT_BINARY_DIR}/python/pumice)
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
nanobind_add_module(pumice_python NB_SUPPRESS_WARNINGS ${sources})
set_target_properties(pumice_python PROPERTIES OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY ${package})
target_link_libraries(pumice_python PRIVATE pumice_sweep)
target_compile_definitions(pumice_python PRIVATE PUMICE_VERSION="${PROJECT_VERSION}")
# Another module may bring its own CUDA runtime, and the two must not meet.
target_link_options(pumice_python PRIVATE LINKER:--exclude-libs,ALL)

file(GLOB files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/pumice pumice/*.py pumice/*.pyi pumice/py.typed)
file(MAKE_DIRECTORY ${package})
foreach(file ${files})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/pumice/${file} ${package}/${file} SYMBOLIC)
  install(FILES pumice/${file} DESTINATION pumice COMPONENT python EXCLUDE_FROM_ALL)
endforeach()
install(TARGETS pumice_python DESTINATION pumice COMPONENT python EXCLUDE_FROM_ALL)
if(SKBUILD)
  install(TARGETS pumice DESTINATION ${SKBUILD_SCRIPTS_DIR} COMPONENT python EXCLUDE_FROM_ALL)
endif()
