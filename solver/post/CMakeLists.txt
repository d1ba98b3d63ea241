find_package(TIFF REQUIRED)

pumice_library(post)
target_link_libraries(pumice_post PUBLIC pumice_backends pumice_readers pumice_vtk PRIVATE TIFF::TIFF)
