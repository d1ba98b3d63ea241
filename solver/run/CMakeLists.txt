if(NOT TARGET pumice_studies)
  return()
endif()

pumice_library(run)
target_link_libraries(pumice_run PUBLIC pumice_case pumice_output pumice_studies pumice_backends pumice_readers pumice_vtk)
