find_package(nlohmann_json REQUIRED)
find_package(VTK REQUIRED COMPONENTS CommonDataModel IOXML)

pumice_tests(cli nlohmann_json::nlohmann_json VTK::CommonDataModel VTK::IOXML)
add_dependencies(test_cli pumice)
