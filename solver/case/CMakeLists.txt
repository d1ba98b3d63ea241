find_package(nlohmann_json REQUIRED)
find_package(yaml-cpp REQUIRED)

pumice_library(case)
# Debian 12 names the target without its namespace.
target_link_libraries(pumice_case PUBLIC pumice_flow
                      PRIVATE nlohmann_json::nlohmann_json $<IF:$<TARGET_EXISTS:yaml-cpp::yaml-cpp>,yaml-cpp::yaml-cpp,yaml-cpp>)
# Nothing here is hot.
target_compile_options(pumice_case PRIVATE -O1)
