# Two components: `library` is core/ for other projects, and `program` is the desktop application.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(config_dir ${CMAKE_INSTALL_LIBDIR}/cmake/quantlens)
install(TARGETS quantlens_core EXPORT quantlens COMPONENT library
  INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/quantlens)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/core DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/quantlens COMPONENT library
  FILES_MATCHING PATTERN *.h PATTERN simd EXCLUDE PATTERN ggml EXCLUDE)
install(EXPORT quantlens NAMESPACE quantlens:: FILE quantlens-targets.cmake DESTINATION ${config_dir} COMPONENT library)
get_target_property(core_libraries quantlens_core LINK_LIBRARIES)
configure_file(quantlens-config.cmake.in quantlens-config.cmake @ONLY)
write_basic_package_version_file(quantlens-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/quantlens-config.cmake
  ${CMAKE_CURRENT_BINARY_DIR}/quantlens-config-version.cmake DESTINATION ${config_dir} COMPONENT library)
set(data ${CMAKE_INSTALL_DATADIR})
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE DESTINATION ${data}/doc/libquantlens-dev RENAME copyright COMPONENT library)

if(QUANTLENS_BUILD_APP)
  set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME program)
  # An optional dependency outside the system's folders, such as ggml, must still be found once installed.
  set_target_properties(quantlens PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
  install(TARGETS quantlens)
  install(FILES quantlens.desktop DESTINATION ${data}/applications)
  install(FILES quantlens.xml DESTINATION ${data}/mime/packages)
  install(FILES org.quantlens.quantlens.metainfo.xml DESTINATION ${data}/metainfo)
  set(manual_page ${CMAKE_CURRENT_BINARY_DIR}/quantlens.1)
  install(SCRIPT manual_page.cmake)
  install(CODE "write_manual_page(\"$<TARGET_FILE:quantlens>\" ${PROJECT_VERSION} \"${manual_page}\")")
  install(FILES ${manual_page} DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
  install(FILES ../icons/quantlens.svg DESTINATION ${data}/icons/hicolor/scalable/apps)
  foreach(size 16 32 48 64 128 256)
    install(FILES ../icons/quantlens-${size}.png DESTINATION ${data}/icons/hicolor/${size}x${size}/apps
      RENAME quantlens.png)
  endforeach()
  install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs/ DESTINATION ${data}/doc/quantlens)
  install(FILES ${PROJECT_SOURCE_DIR}/LICENSE DESTINATION ${data}/doc/quantlens RENAME copyright)
endif()

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB)
  set(CPACK_PACKAGE_CONTACT "The QuantLens contributors")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEB_COMPONENT_INSTALL ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PROGRAM_PACKAGE_NAME quantlens)
  set(CPACK_DEBIAN_PROGRAM_DESCRIPTION
    "Shows where a weight's bytes are, which kernel read them, and where and why\nthe result is wrong.")
  set(CPACK_DEBIAN_PROGRAM_PACKAGE_SHLIBDEPS ON)
  # Qt loads its platform plugin and its fonts at run time, so the linker's list does not have them.
  set(CPACK_DEBIAN_PROGRAM_PACKAGE_DEPENDS "qt6-qpa-plugins, hicolor-icon-theme, shared-mime-info")
  set(CPACK_DEBIAN_PROGRAM_PACKAGE_RECOMMENDS "fonts-dejavu-core, qt6-wayland")
  set(CPACK_DEBIAN_LIBRARY_PACKAGE_NAME libquantlens-dev)
  set(CPACK_DEBIAN_LIBRARY_PACKAGE_SECTION libdevel)
  set(CPACK_DEBIAN_LIBRARY_DESCRIPTION "The static library, its headers and its CMake package. It needs no Qt.")
  set(CPACK_DEBIAN_LIBRARY_PACKAGE_DEPENDS "libfmt-dev, nlohmann-json3-dev")
  include(CPack)
endif()
