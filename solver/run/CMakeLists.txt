pumice_library(run)
file(GLOB study_sources CONFIGURE_DEPENDS bed/*.cpp flow/*.cpp permeability/*.cpp tracer/*.cpp)
target_sources(pumice_run PRIVATE ${study_sources})
target_link_libraries(pumice_run PUBLIC pumice_case pumice_output pumice_studies pumice_post pumice_regions)
