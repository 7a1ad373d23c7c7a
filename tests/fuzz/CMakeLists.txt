# A project of its own, since libFuzzer needs Clang and instruments everything that it links.
cmake_minimum_required(VERSION 3.22)
project(quantlens_fuzz LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(fmt REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)

add_compile_options(-O1 -gline-tables-only -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all
  -D_GLIBCXX_ASSERTIONS -Wno-deprecated-declarations)
add_link_options(-fsanitize=fuzzer,address,undefined)

set(root ${PROJECT_SOURCE_DIR}/../..)
file(GLOB sources CONFIGURE_DEPENDS
  ${root}/core/format/*.cpp ${root}/core/io/*.cpp ${root}/core/support/*.cpp ${root}/core/tensor/*.cpp)
add_library(readers STATIC ${sources} exercise_model.cpp)
set_target_properties(readers PROPERTIES UNITY_BUILD ON)
# Optimising the unrolled decoders with every check in them takes many minutes.
set_source_files_properties(${root}/core/format/decode.cpp PROPERTIES
  COMPILE_OPTIONS "-O0;-fno-sanitize=fuzzer-no-link")
target_include_directories(readers PUBLIC ${root})
target_link_libraries(readers PUBLIC fmt::fmt nlohmann_json::nlohmann_json OpenMP::OpenMP_CXX)

foreach(kind gguf npy safetensors)
  add_executable(${kind}_fuzzer ${kind}_fuzzer.cpp)
  target_link_libraries(${kind}_fuzzer PRIVATE readers)
endforeach()
