find_path(LZ4_INCLUDE_DIR lz4.h REQUIRED)
find_library(LZ4_LIBRARY lz4 REQUIRED)

pumice_library(vtk)
target_include_directories(pumice_vtk SYSTEM PRIVATE ${LZ4_INCLUDE_DIR})
target_link_libraries(pumice_vtk PUBLIC pumice_geometry PRIVATE ${LZ4_LIBRARY})
