pumice_tests(platform)
