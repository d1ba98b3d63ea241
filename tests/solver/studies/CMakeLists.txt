find_package(Eigen3 REQUIRED)
pumice_tests(studies pumice_studies pumice_readers Eigen3::Eigen)
