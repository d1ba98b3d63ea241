find_package(EXPAT REQUIRED)
find_package(LibArchive REQUIRED)
find_package(PNG REQUIRED)
find_package(TIFF REQUIRED)
find_package(ZLIB REQUIRED)
find_path(LZ4_INCLUDE_DIR lz4.h REQUIRED)
find_library(LZ4_LIBRARY lz4 REQUIRED)

add_library(pumice_lz4 INTERFACE)
target_include_directories(pumice_lz4 SYSTEM INTERFACE ${LZ4_INCLUDE_DIR})
target_link_libraries(pumice_lz4 INTERFACE ${LZ4_LIBRARY})

pumice_library(readers)
target_link_libraries(pumice_readers PUBLIC pumice_geometry
                      PRIVATE EXPAT::EXPAT LibArchive::LibArchive PNG::PNG TIFF::TIFF ZLIB::ZLIB pumice_lz4)
