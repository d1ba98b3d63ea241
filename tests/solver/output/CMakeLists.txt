pumice_tests(output pumice_output)
