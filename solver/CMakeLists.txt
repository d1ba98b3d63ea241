foreach(part steady studies case output output/vtk run bench cli)
  add_subdirectory(${part})
endforeach()
