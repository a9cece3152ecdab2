# A fifth of the build's time goes into reading the same standard headers again and again. A compiler cache does better
# without this, since it cannot share a precompiled header between checkouts. The sanitized builds share nothing.
set(is_precompiling OFF)
if(LAMARCK_UNITY AND NOT LAMARCK_FUZZ AND (sanitizers OR NOT CMAKE_CXX_COMPILER_LAUNCHER))
    set(is_precompiling ON)
endif()

set(common_headers <algorithm> <array> <chrono> <cmath> <filesystem> <functional> <map> <memory> <numeric> <optional> <set>
                   <span> <string> <unordered_map> <variant> <vector> <fmt/core.h>)

# Precompiles the common headers, and any further arguments, with the target's flags.
function(lamarck_precompile target)
    if(is_precompiling)
        target_precompile_headers(${target} PRIVATE ${common_headers} ${ARGN})
    endif()
endfunction()

# The target must have the flags of the other, and at least its definitions.
function(lamarck_precompile_as target other)
    if(is_precompiling)
        target_precompile_headers(${target} REUSE_FROM ${other})
        # GCC 12 then inlines std::string differently, and reports overflows that cannot happen. A build with a
        # compiler cache, as in CI, keeps these warnings.
        if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
            target_compile_options(${target} PRIVATE -Wno-array-bounds -Wno-stringop-overflow)
        endif()
    endif()
endfunction()

# No folder can lend its own to the others, since each has the definitions of its libraries.
if(is_precompiling)
    file(CONFIGURE OUTPUT nothing.cpp CONTENT "")
    add_library(lamarck_headers OBJECT "${PROJECT_BINARY_DIR}/nothing.cpp")
    target_link_libraries(lamarck_headers PRIVATE fmt::fmt)
    set_target_properties(lamarck_headers PROPERTIES POSITION_INDEPENDENT_CODE ${LAMARCK_LIBRARY})
    lamarck_warnings(lamarck_headers)
    lamarck_precompile(lamarck_headers)
endif()
