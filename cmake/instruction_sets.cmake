# pumice_vector_sources(files...): compiles the files into pumice_backends once for each instruction set.
# FOR_INSTRUCTION_SET(name) in them becomes name_basic, name_avx2 or name_avx512.
set(PUMICE_VECTOR_FLAGS "" CACHE STRING "More options for the vector kernels, as a list")
set(instruction_sets basic)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  list(APPEND instruction_sets avx2 avx512)
endif()
set(flags_avx2 -mavx2 -mfma -mf16c -mbmi -mbmi2 -mlzcnt)
set(flags_avx512 ${flags_avx2} -mavx512f -mavx512bw -mavx512dq -mavx512vl -mprefer-vector-width=512)

foreach(set ${instruction_sets})
  add_library(pumice_${set} OBJECT)
  target_link_libraries(pumice_${set} PRIVATE pumice_settings)
  target_compile_options(pumice_${set} PRIVATE ${flags_${set}} -ffp-contract=fast ${PUMICE_VECTOR_FLAGS})
  target_compile_definitions(pumice_${set} PRIVATE PUMICE_INSTRUCTION_SET=${set})
  target_sources(pumice_backends PRIVATE $<TARGET_OBJECTS:pumice_${set}>)
endforeach()

function(pumice_vector_sources)
  foreach(set ${instruction_sets})
    target_sources(pumice_${set} PRIVATE ${ARGN})
  endforeach()
endfunction()
