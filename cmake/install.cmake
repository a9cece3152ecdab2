# What `cmake --install` and CPack put where. All of it can be moved as a whole.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(data_folder "${CMAKE_INSTALL_DATADIR}/lamarck")
file(RELATIVE_PATH data_from_program "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_DATADIR}/lamarck")
set_source_files_properties(cli/installation/bundled.cpp PROPERTIES
                            COMPILE_DEFINITIONS LAMARCK_DATA_FROM_PROGRAM="${data_from_program}")

# Libraries from conda or from a cluster's modules are then found without LD_LIBRARY_PATH.
set_target_properties(lamarck PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS lamarck)

file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/share/lamarck")
foreach(folder IN ITEMS examples presets)
    file(CREATE_LINK "${PROJECT_SOURCE_DIR}/${folder}" "${PROJECT_BINARY_DIR}/share/lamarck/${folder}" SYMBOLIC)
    install(DIRECTORY ${folder} DESTINATION "${data_folder}" USE_SOURCE_PERMISSIONS
            REGEX "/(__pycache__|lamarck-work|[^/]*\\.db[^/]*)$" EXCLUDE)
endforeach()
install(FILES problems/file/problem.schema.json DESTINATION "${data_folder}")

# The pages link to the examples as they lie in the sources.
file(RELATIVE_PATH data_from_docs "${CMAKE_INSTALL_FULL_DOCDIR}" "${CMAKE_INSTALL_FULL_DATADIR}/lamarck")
file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/links")
file(CREATE_LINK "${data_from_docs}/examples" "${PROJECT_BINARY_DIR}/links/examples" SYMBOLIC)
install(DIRECTORY docs "${PROJECT_BINARY_DIR}/links/" TYPE DOC)
install(FILES README.md ARCHITECTURE.md CHANGELOG.md LICENSE TYPE DOC)

add_custom_command(OUTPUT lamarck.1 lamarck.bash DEPENDS lamarck
                   COMMAND lamarck manual > lamarck.1
                   COMMAND lamarck completion > lamarck.bash)
add_custom_target(reference ALL DEPENDS lamarck.1 lamarck.bash)
install(FILES "${PROJECT_BINARY_DIR}/lamarck.1" DESTINATION "${CMAKE_INSTALL_MANDIR}/man1")
install(FILES "${PROJECT_BINARY_DIR}/lamarck.bash" RENAME lamarck
        DESTINATION "${CMAKE_INSTALL_DATADIR}/bash-completion/completions")

if(LAMARCK_LIBRARY)
    # It hides all but the API, so that a caller's own Eigen or fmt cannot be mixed up with ours.
    add_library(lamarck_library SHARED $<TARGET_OBJECTS:lamarck_api>)
    target_link_libraries(lamarck_library PRIVATE lamarck::search)
    target_link_options(lamarck_library PRIVATE "LINKER:--version-script=${PROJECT_SOURCE_DIR}/api/exports.map"
                                                "LINKER:--gc-sections" "LINKER:--as-needed")
    target_include_directories(lamarck_library INTERFACE "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")
    target_compile_features(lamarck_library INTERFACE cxx_std_17)
    # The number rises whenever a program that was linked against the library has to be compiled again.
    set_target_properties(lamarck_library PROPERTIES OUTPUT_NAME lamarck EXPORT_NAME lamarck
                          SOVERSION 0.2
                          LINK_DEPENDS "${PROJECT_SOURCE_DIR}/api/exports.map" INSTALL_RPATH_USE_LINK_PATH ON)
    install(TARGETS lamarck_library EXPORT lamarck)
    install(DIRECTORY include/lamarck TYPE INCLUDE)
    set(package_folder "${CMAKE_INSTALL_LIBDIR}/cmake/lamarck")
    install(EXPORT lamarck NAMESPACE lamarck:: FILE lamarckConfig.cmake DESTINATION "${package_folder}")
    write_basic_package_version_file(lamarckConfigVersion.cmake COMPATIBILITY SameMajorVersion)
    install(FILES "${PROJECT_BINARY_DIR}/lamarckConfigVersion.cmake" DESTINATION "${package_folder}")
endif()

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_CONTACT "The lamarck authors")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "autotuner for code generators, compilers and runtimes")
set(CPACK_PACKAGE_DESCRIPTION "It searches the settings of any commands that build and run something, stores
every result as it arrives, and confirms the winner on fresh runs.")
set(CPACK_PACKAGE_FILE_NAME "lamarck-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR}")
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# The symbols do not show that our tables are STRICT.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libsqlite3-0 (>= 3.37)")
# For the demo, the starter problem and `flags`.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "g++, make, python3 (>= 3.11)")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "bash-completion, slurm-client")
include(CPack)
