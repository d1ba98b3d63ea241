find_package(nlohmann_json REQUIRED)

pumice_library(bench)
target_link_libraries(pumice_bench PUBLIC pumice_run PRIVATE nlohmann_json::nlohmann_json)
