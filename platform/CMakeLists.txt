pumice_library(platform)
