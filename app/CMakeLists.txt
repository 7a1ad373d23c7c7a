# Everything but main is a library, so that tests drive the real window and the real commands.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.h)
list(REMOVE_ITEM sources ${CMAKE_CURRENT_SOURCE_DIR}/main.cpp)
add_library(quantlens_app STATIC ${sources})
target_link_libraries(quantlens_app PUBLIC quantlens_widgets Qt6::DBus)

file(GLOB icons ${PROJECT_SOURCE_DIR}/resources/icons/*.png)
qt_add_resources(quantlens_app icons BASE ${PROJECT_SOURCE_DIR}/resources FILES ${icons} PREFIX /)
file(GLOB lessons CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/lessons/*.json)
qt_add_resources(quantlens_app lessons PREFIX / BASE ${PROJECT_SOURCE_DIR}/resources FILES ${lessons})

target_precompile_headers(quantlens_app REUSE_FROM quantlens_widgets)

add_executable(quantlens main.cpp)
target_link_libraries(quantlens PRIVATE quantlens_app)
set_target_properties(quantlens PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
