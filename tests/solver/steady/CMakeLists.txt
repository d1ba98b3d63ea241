pumice_tests(steady pumice_studies)
