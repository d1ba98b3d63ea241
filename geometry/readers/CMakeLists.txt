find_package(LibArchive REQUIRED)
find_package(TIFF REQUIRED)
find_package(ZLIB REQUIRED)

pumice_library(readers)
target_link_libraries(pumice_readers PUBLIC pumice_geometry PRIVATE LibArchive::LibArchive TIFF::TIFF ZLIB::ZLIB)
