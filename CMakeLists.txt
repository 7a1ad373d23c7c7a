cmake_minimum_required(VERSION 3.22)
project(quantlens VERSION 0.1.0 LANGUAGES CXX DESCRIPTION "A debugger and a library for quantized matmul kernels")

option(QUANTLENS_BUILD_APP "Build the quantlens program, which needs Qt" ${PROJECT_IS_TOP_LEVEL})
option(QUANTLENS_BUILD_TESTS "Build the tests, which need Qt" ${QUANTLENS_BUILD_APP})
option(QUANTLENS_INSTALL "Add install rules" ${PROJECT_IS_TOP_LEVEL})
option(QUANTLENS_WERROR "Treat warnings as errors" OFF)
set(QUANTLENS_FMT fmt::fmt CACHE STRING "The fmt target to link; fmt::fmt-header-only eases cross-compiling")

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
  if(CMAKE_UNITY_BUILD)
    # A few large translation units read Qt's headers too seldom to repay precompiling them.
    set(CMAKE_DISABLE_PRECOMPILE_HEADERS ON)
  endif()
  add_compile_definitions(QUANTLENS_VERSION="${PROJECT_VERSION}")
  add_subdirectory(widgets)
  add_subdirectory(app)
endif()

if(QUANTLENS_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

if(QUANTLENS_INSTALL)
  add_subdirectory(resources/packaging)
endif()
