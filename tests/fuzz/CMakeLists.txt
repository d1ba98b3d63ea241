# The Makefile builds these with clang. Here they are only listed, for the lint.
find_package(ZLIB REQUIRED)
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(pumice_fuzz_targets OBJECT EXCLUDE_FROM_ALL ${sources})
target_link_libraries(pumice_fuzz_targets PRIVATE pumice_settings ZLIB::ZLIB)
