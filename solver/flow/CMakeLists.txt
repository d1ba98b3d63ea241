find_package(Eigen3 REQUIRED)
pumice_library(flow)
target_link_libraries(pumice_flow PUBLIC pumice_checkpoint pumice_sampling pumice_surfaces PRIVATE pumice_readers Eigen3::Eigen)
