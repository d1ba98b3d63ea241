pumice_tests(sweep pumice_sweep)
