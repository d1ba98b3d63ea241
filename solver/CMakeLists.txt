foreach(part steady studies case output output/vtk post run bench cli)
  add_subdirectory(${part})
endforeach()
