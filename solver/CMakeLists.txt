foreach(part sampling flow steady studies case output output/vtk post run bench cli)
  add_subdirectory(${part})
endforeach()
