# Stands in for PCAT's build: each test twice, with the headers of the Paddle that Python imports.
cmake_minimum_required(VERSION 3.18)
project(miniature CXX)
include(frameworks.cmake)
execute_process(
  COMMAND ${Python3_EXECUTABLE} -c "import paddle; print(paddle.__path__[0], end='')"
  OUTPUT_VARIABLE installed COMMAND_ERROR_IS_FATAL ANY)

file(GLOB_RECURSE tests CONFIGURE_DEPENDS test/*.cpp)
foreach(test ${tests})
  get_filename_component(stem ${test} NAME_WE)
  foreach(side paddle torch)
    add_program(${side}_${stem} ${side} ${installed}/include ${test})
    set_target_properties(${side}_${stem} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${side})
    if(USES_ATEN)
      target_sources(${side}_${stem} PRIVATE src/main.cpp)
    endif()
  endforeach()
endforeach()
