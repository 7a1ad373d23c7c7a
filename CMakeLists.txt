cmake_minimum_required(VERSION 3.22)
project(quantlens VERSION 0.1.0 LANGUAGES CXX DESCRIPTION "A debugger and a library for quantized matmul kernels")

option(QUANTLENS_BUILD_APP "Build the quantlens program, which needs Qt" ${PROJECT_IS_TOP_LEVEL})
option(QUANTLENS_BUILD_TESTS "Build the tests, which need Qt" ${QUANTLENS_BUILD_APP})
option(QUANTLENS_WERROR "Treat warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# Designated initializers that leave members at their defaults are the house style.
add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers $<$<BOOL:${QUANTLENS_WERROR}>:-Werror>)

add_subdirectory(core)

if(QUANTLENS_BUILD_APP)
  find_package(Qt6 6.4 REQUIRED COMPONENTS Widgets Concurrent PrintSupport)
  find_package(QCustomPlotQt6 REQUIRED)
  set(CMAKE_AUTOMOC ON)
  add_compile_definitions(QUANTLENS_VERSION="${PROJECT_VERSION}")
  add_subdirectory(widgets)
  add_subdirectory(app)
endif()

if(QUANTLENS_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
