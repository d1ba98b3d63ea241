find_package(VTK REQUIRED COMPONENTS CommonDataModel IOXML)

pumice_tests(post pumice_post VTK::CommonDataModel VTK::IOXML)
