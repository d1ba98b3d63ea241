pumice_tests(shapes)
