pumice_tests(bench pumice_bench)
