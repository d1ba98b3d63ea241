# pumice_library(name): a static library, pumice_<name>, of every .cpp file in the current folder.
function(pumice_library name)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_library(pumice_${name} STATIC ${sources})
  target_link_libraries(pumice_${name} PUBLIC pumice_settings)
  set_property(GLOBAL APPEND PROPERTY pumice_libraries pumice_${name})
endfunction()

find_package(fmt REQUIRED)

# What every target is compiled with. Includes are written from the project's root.
add_library(pumice_settings INTERFACE)
target_include_directories(pumice_settings INTERFACE ${PROJECT_SOURCE_DIR})
target_link_libraries(pumice_settings INTERFACE fmt::fmt)
target_compile_options(pumice_settings INTERFACE "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wshadow;-fno-math-errno>")
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  # Set-up counts bits all the time. Wider instruction sets are picked at run time.
  target_compile_options(pumice_settings INTERFACE $<$<COMPILE_LANGUAGE:CXX>:-march=x86-64-v2>)
endif()
