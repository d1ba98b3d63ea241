pumice_tests(case pumice_case)
