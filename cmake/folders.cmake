# The warnings of all our own code.
function(lamarck_warnings target)
    target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion
                                             -Wno-missing-field-initializers)
    # GCC 12 reports overlapping copies that cannot happen when it inlines string concatenation (GCC bug 105329).
    # It also takes the content of an empty std::optional for used (GCC bug 80635).
    target_compile_options(${target} PRIVATE "$<$<CXX_COMPILER_ID:GNU>:-Wno-restrict;-Wno-maybe-uninitialized>")
    # From GCC 13 on, any reference from a call with a temporary argument is taken for dangling.
    if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 13)
        target_compile_options(${target} PRIVATE -Wno-dangling-reference)
    endif()
    if(LAMARCK_WERROR)
        target_compile_options(${target} PRIVATE -Werror)
    endif()
endfunction()

# Most of the time that a file takes goes into headers and templates that its neighbours need too, so the files of
# each subfolder are compiled as one. Their file-local names must therefore differ.
function(lamarck_unite target)
    set_target_properties(${target} PROPERTIES UNITY_BUILD ${LAMARCK_UNITY} UNITY_BUILD_MODE GROUP)
    foreach(source IN LISTS ARGN)
        file(RELATIVE_PATH folder "${PROJECT_SOURCE_DIR}" "${source}/..")
        string(MAKE_C_IDENTIFIER "${folder}" group)
        set_source_files_properties("${source}" PROPERTIES UNITY_GROUP ${group})
    endforeach()
endfunction()

# Makes the sources of a folder the library lamarck::<folder>. Further arguments are its dependencies.
function(lamarck_folder folder)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/${folder}/*.cpp")
    list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
    add_library(lamarck_${folder} STATIC ${sources})
    add_library(lamarck::${folder} ALIAS lamarck_${folder})
    target_include_directories(lamarck_${folder} PUBLIC "${PROJECT_SOURCE_DIR}")
    target_link_libraries(lamarck_${folder} ${ARGN})
    lamarck_warnings(lamarck_${folder})
    lamarck_unite(lamarck_${folder} ${sources})
    if(folder IN_LIST optimised_folders)
        target_compile_options(lamarck_${folder} PRIVATE -O1)
    else()
        lamarck_precompile_as(lamarck_${folder} lamarck_headers)
    endif()
    if(LAMARCK_LIBRARY)
        set_target_properties(lamarck_${folder} PROPERTIES POSITION_INDEPENDENT_CODE ON)
        # Nobody may replace our functions, so the compiler can inline them as it does in a program.
        target_compile_options(lamarck_${folder} PRIVATE -fno-semantic-interposition)
    endif()
    if(LAMARCK_FUZZ AND NOT folder MATCHES "^(models|ga|cli)$")
        # Those parse nothing, and tracing their comparisons would make the tests crawl.
        target_compile_options(lamarck_${folder} PRIVATE -fsanitize=fuzzer-no-link)
    endif()
endfunction()
