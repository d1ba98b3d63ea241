find_package(nlohmann_json REQUIRED)

pumice_library(output)
target_link_libraries(pumice_output PUBLIC pumice_geometry PRIVATE nlohmann_json::nlohmann_json)
set_source_files_properties(result_json.cpp PROPERTIES COMPILE_DEFINITIONS PUMICE_VERSION="${PROJECT_VERSION}")
