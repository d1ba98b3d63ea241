foreach(part parallel checkpoint sampling flow steady tracer studies case output output/vtk post run sweep bench cli)
  add_subdirectory(${part})
endforeach()
