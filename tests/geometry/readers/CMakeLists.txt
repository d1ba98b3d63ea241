find_package(LibArchive REQUIRED)
find_package(TIFF REQUIRED)
find_package(ZLIB REQUIRED)

pumice_tests(readers pumice_readers LibArchive::LibArchive TIFF::TIFF ZLIB::ZLIB)
