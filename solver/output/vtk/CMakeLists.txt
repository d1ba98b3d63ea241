pumice_library(vtk)
target_link_libraries(pumice_vtk PUBLIC pumice_geometry PRIVATE pumice_lz4)
