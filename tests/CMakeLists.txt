find_package(doctest REQUIRED)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
add_library(pumice_test_support STATIC ${support_sources})
target_link_libraries(pumice_test_support PUBLIC pumice_geometry doctest::doctest)
target_compile_definitions(pumice_test_support PRIVATE PUMICE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

# pumice_tests(name libraries...): one program, test_<name>, of every .cpp file in the current folder.
function(pumice_tests name)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_executable(test_${name} ${sources})
  target_link_libraries(test_${name} PRIVATE pumice_test_support ${ARGN})
  target_compile_options(test_${name} PRIVATE -O1)
  add_test(NAME ${name} COMMAND test_${name})
endfunction()

file(GLOB_RECURSE suites CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */CMakeLists.txt)
list(FILTER suites INCLUDE REGEX "/")
foreach(suite ${suites})
  cmake_path(GET suite PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
