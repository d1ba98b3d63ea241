pumice_tests(kernels)
