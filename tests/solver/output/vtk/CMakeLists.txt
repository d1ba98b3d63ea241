find_package(VTK REQUIRED COMPONENTS CommonDataModel IOImage IOXML)

pumice_tests(vtk pumice_vtk pumice_readers VTK::CommonDataModel VTK::IOImage VTK::IOXML)
