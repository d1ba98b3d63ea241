foreach(part checkpoint sampling flow steady tracer studies case output output/vtk post run bench cli)
  add_subdirectory(${part})
endforeach()
