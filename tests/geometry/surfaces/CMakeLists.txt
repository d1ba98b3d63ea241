find_package(VTK REQUIRED COMPONENTS CommonDataModel IOXML)
find_package(ZLIB REQUIRED)

pumice_tests(surfaces pumice_surfaces VTK::CommonDataModel VTK::IOXML ZLIB::ZLIB)
