find_package(Boost REQUIRED CONFIG)
find_package(nlohmann_json REQUIRED)
find_package(PNG REQUIRED)

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS report/report.css view_in_paraview.py)
file(READ report/report.css report_style)
file(READ view_in_paraview.py paraview_script)
configure_file(embedded.cpp.in embedded.cpp @ONLY)

pumice_library(output)
file(GLOB study_sources CONFIGURE_DEPENDS */*.cpp)
list(FILTER study_sources EXCLUDE REGEX "/vtk/[^/]*$")
target_sources(pumice_output PRIVATE ${study_sources} ${CMAKE_CURRENT_BINARY_DIR}/embedded.cpp)
target_link_libraries(pumice_output PUBLIC pumice_geometry pumice_vtk pumice_tracer
                      PRIVATE pumice_studies Boost::headers nlohmann_json::nlohmann_json PNG::PNG)
target_compile_definitions(pumice_output PRIVATE PUMICE_VERSION="${PROJECT_VERSION}")
