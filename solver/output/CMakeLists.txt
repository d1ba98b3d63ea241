find_package(nlohmann_json REQUIRED)

pumice_library(output)
file(GLOB study_sources CONFIGURE_DEPENDS bed/*.cpp flow/*.cpp permeability/*.cpp tracer/*.cpp)
target_sources(pumice_output PRIVATE ${study_sources})
target_link_libraries(pumice_output PUBLIC pumice_geometry pumice_vtk pumice_tracer PRIVATE pumice_studies nlohmann_json::nlohmann_json)
target_compile_definitions(pumice_output PRIVATE PUMICE_VERSION="${PROJECT_VERSION}")
