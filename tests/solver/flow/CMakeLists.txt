pumice_tests(flow pumice_flow)
