# Another project's view of the library. CI builds the example of docs/library.md with it, both ways.
cmake_minimum_required(VERSION 3.22)
project(consumer CXX)

if(QUANTLENS_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(quantlens GIT_REPOSITORY ${QUANTLENS_GIT_URL} GIT_TAG ${QUANTLENS_GIT_TAG})
  FetchContent_MakeAvailable(quantlens)
else()
  find_package(quantlens 0.1 REQUIRED)
endif()

file(READ ${CMAKE_CURRENT_SOURCE_DIR}/../../docs/library.md page)
string(REGEX MATCH "```cpp\n([^`]*)```" first_example "${page}")
file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/example.cpp "${CMAKE_MATCH_1}")

add_executable(example ${CMAKE_CURRENT_BINARY_DIR}/example.cpp)
target_link_libraries(example PRIVATE quantlens::core)
