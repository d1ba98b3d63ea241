pumice_tests(geometry)
