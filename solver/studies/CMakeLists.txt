find_package(Eigen3 REQUIRED)
pumice_library(studies)
target_link_libraries(pumice_studies PUBLIC pumice_flow pumice_regions pumice_steady PRIVATE Eigen3::Eigen)
