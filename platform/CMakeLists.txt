find_package(TBB REQUIRED)

pumice_library(platform)
target_link_libraries(pumice_platform PRIVATE TBB::tbb)
