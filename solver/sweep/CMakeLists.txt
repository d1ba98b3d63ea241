find_package(nlohmann_json REQUIRED)
find_package(Threads REQUIRED)

pumice_library(sweep)
target_link_libraries(pumice_sweep PUBLIC pumice_run PRIVATE nlohmann_json::nlohmann_json Threads::Threads)
target_compile_definitions(pumice_sweep PRIVATE PUMICE_VERSION="${PROJECT_VERSION}")
# Nothing here is hot.
target_compile_options(pumice_sweep PRIVATE -O1)
