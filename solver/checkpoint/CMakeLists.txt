find_package(ZLIB REQUIRED)
pumice_library(checkpoint)
target_link_libraries(pumice_checkpoint PUBLIC pumice_backends PRIVATE ZLIB::ZLIB)
