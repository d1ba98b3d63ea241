pumice_library(backends)
file(GLOB sources CONFIGURE_DEPENDS cpu/*.cpp gpu/*.cpp opencl/*.cpp)
target_sources(pumice_backends PRIVATE ${sources})
target_link_libraries(pumice_backends PUBLIC pumice_geometry)

include(${PROJECT_SOURCE_DIR}/cmake/instruction_sets.cmake)
include(${PROJECT_SOURCE_DIR}/cmake/gpu_programs.cmake)

pumice_vector_sources(cpu/vector/sweep.cpp cpu/vector/field_sweeps.cpp)

pumice_gpu_program(arrays backends/gpu/programs/arrays.h)

set(collision_table ${PROJECT_SOURCE_DIR}/kernels/collision_table.h)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${collision_table})
file(STRINGS ${collision_table} collisions REGEX "^COLLISION")
foreach(line ${collisions})
  string(REGEX MATCH "^COLLISION.([a-z0-9_]+), ([0-9]+), ([01])" matched ${line})
  set(collision ${CMAKE_MATCH_1})
  set(model COLLIDE=collide_${collision} DIRECTIONS=${CMAKE_MATCH_2} CREEPING=${CMAKE_MATCH_3})
  set(sizes 4 8)
  if(CMAKE_MATCH_3)
    list(APPEND sizes 2)
  endif()
  foreach(bytes ${sizes})
    pumice_gpu_program(lattice_${bytes}_${collision} backends/gpu/programs/lattice.h STORAGE_BYTES=${bytes} ${model})
  endforeach()
endforeach()

foreach(bytes 1 2 4 8)
  pumice_gpu_program(volumes_${bytes} backends/gpu/programs/fields/volumes.h ELEMENT_BYTES=${bytes})
  pumice_gpu_program(frames_${bytes} backends/gpu/programs/fields/frames.h ELEMENT_BYTES=${bytes})
endforeach()

pumice_embed_gpu_programs()
