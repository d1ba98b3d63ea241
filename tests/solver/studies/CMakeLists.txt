find_package(Eigen3 REQUIRED)
pumice_tests(studies pumice_studies pumice_readers pumice_regions Eigen3::Eigen)
