# Every test_*.py below this folder, in the environment that scripts/venv.sh makes.
set(venv ${PROJECT_SOURCE_DIR}/build/venv)
add_test(NAME python COMMAND ${venv}/bin/python -m pytest -q -rs -p no:cacheprovider ${CMAKE_CURRENT_SOURCE_DIR})
set_tests_properties(python PROPERTIES COST 1000 ENVIRONMENT
                     "PUMICE_PROGRAM=$<TARGET_FILE:pumice>;PYTHONPATH=${PROJECT_BINARY_DIR}/python")
if(NOT EXISTS ${venv})
  message(STATUS "The Python tests are disabled until scripts/venv.sh has run")
  set_tests_properties(python PROPERTIES DISABLED ON)
endif()
