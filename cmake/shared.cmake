# Gives each static library a shared twin, NAME_shared, linked from the same objects.

# It rises when a binary that was built for the release before would break.
set(OSSA_SOVERSION 1)

# The project's own libraries that `target` links, directly or not.
function(ossa_list_own_dependencies target result)
    get_property(libraries GLOBAL PROPERTY OSSA_LIBRARIES)
    get_property(items TARGET ${target} PROPERTY LINK_LIBRARIES)
    list(TRANSFORM items REPLACE "^ossa::ossa$" ossa)
    list(TRANSFORM items REPLACE "^ossa::" ossa_)
    set(found "")
    foreach(item ${items})
        if(item IN_LIST libraries)
            ossa_list_own_dependencies(${item} further)
            list(REMOVE_ITEM found ${item} ${further})
            list(APPEND found ${item} ${further})
        endif()
    endforeach()
    set(${result} ${found} PARENT_SCOPE)
endfunction()

# Sorts what users of `target` link into `own`, `public` and `private`. CMake marks only targets as
# private, so any other item is taken to be; but for libm, which the headers' inline math calls.
function(ossa_sort_link_interface target)
    get_property(interface TARGET ${target} PROPERTY INTERFACE_LINK_LIBRARIES)
    list(FILTER interface EXCLUDE REGEX "^::@") # marks of the folder that added an item
    foreach(kind own public private)
        set(${kind} "")
    endforeach()
    foreach(item ${interface})
        if(item MATCHES "^(\\$<LINK_ONLY:)?ossa")
            list(APPEND own ${item})
        elseif(TARGET ${item} OR item STREQUAL "m")
            list(APPEND public ${item})
        else()
            string(REGEX REPLACE "^\\$<LINK_ONLY:(.*)>$" "\\1" item ${item})
            list(APPEND private ${item})
        endif()
    endforeach()
    foreach(kind own public private)
        set(${kind} "${${kind}}" PARENT_SCOPE)
    endforeach()
endfunction()

function(ossa_add_shared_twin target)
    set(twin ${target}_shared)
    get_target_property(name ${target} EXPORT_NAME)
    get_target_property(kernels ${target} SOURCES)
    list(FILTER kernels INCLUDE REGEX "TARGET_OBJECTS")
    add_library(${twin} SHARED $<TARGET_OBJECTS:${target}> ${kernels})
    add_library(ossa::${name}_shared ALIAS ${twin})
    set_target_properties(${twin} PROPERTIES
        EXPORT_NAME ${name}_shared OUTPUT_NAME ${target} ARCHIVE_OUTPUT_NAME ${twin}
        LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR} WINDOWS_EXPORT_ALL_SYMBOLS ON
        SOVERSION ${OSSA_SOVERSION} INSTALL_RPATH $ORIGIN)
    target_include_directories(${twin} INTERFACE
        $<TARGET_PROPERTY:${target},INTERFACE_INCLUDE_DIRECTORIES>)

    # Public calls go to the other twins. Internal ones are not exported there, so the archives
    # that follow supply a private copy, which is safe because no library has global state.
    ossa_list_own_dependencies(${target} dependencies)
    list(TRANSFORM dependencies APPEND _shared)
    target_link_libraries(${twin} PUBLIC ${dependencies} PRIVATE ${target})
    ossa_sort_link_interface(${target})
    target_link_libraries(${twin} INTERFACE ${public})
    if(NOT MSVC AND NOT APPLE)
        get_property(open_ended TARGET ${target} PROPERTY OSSA_CALLER_LINKS_THE_REST)
        if(NOT open_ended)
            target_link_options(${twin} PRIVATE LINKER:--no-undefined)
        endif()
        target_link_options(${twin} PRIVATE LINKER:--exclude-libs=ALL,--as-needed
                            LINKER:--version-script=${PROJECT_SOURCE_DIR}/cmake/exports.map)
    endif()
endfunction()

# WebAssembly has no shared libraries, and a sanitizer's runtime belongs to the program.
get_property(supported GLOBAL PROPERTY TARGET_SUPPORTS_SHARED_LIBS)
if(OSSA_SANITIZE OR NOT supported)
    set(OSSA_SHARED_LIBRARIES OFF)
endif()
if(OSSA_SHARED_LIBRARIES)
    get_property(libraries GLOBAL PROPERTY OSSA_LIBRARIES)
    foreach(library ${libraries})
        ossa_add_shared_twin(${library})
    endforeach()
endif()
