find_package(Eigen3 REQUIRED)
pumice_library(steady)
target_link_libraries(pumice_steady PUBLIC pumice_checkpoint PRIVATE Eigen3::Eigen)
