pumice_tests(regions pumice_regions)
