pumice_library(tracer)
target_link_libraries(pumice_tracer PUBLIC pumice_steady)
# Or the limiter's comparisons stay branches, and the steps are not vectorised.
target_compile_options(pumice_tracer PRIVATE -fno-trapping-math)
