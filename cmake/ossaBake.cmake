# ossa_bake(TARGET FILES file... [DESTINATION folder] [GRAPH graph.json] [CLIPS file...]
#           [ROOT folder] [OPTIONS flag...])
#
# Adds a target that bakes each file to DESTINATION/STEM.ossa, and again whenever the tool, the
# options or a file that it read has changed. Lists the baked files in TARGET_FILES.
#
# Inputs are relative to the current source folder, and DESTINATION to the current binary folder.
# OSSA_TOOL names a tool to run in place of ossa::tool, as when cross-compiling.
if(POLICY CMP0116)
    cmake_policy(SET CMP0116 NEW) # CMake rewrites a depfile's paths for Ninja
endif()

function(ossa_bake target)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "DESTINATION;GRAPH;ROOT" "FILES;CLIPS;OPTIONS")
    if(DEFINED arg_UNPARSED_ARGUMENTS OR NOT DEFINED arg_FILES)
        message(FATAL_ERROR "usage: ossa_bake(TARGET FILES file... [DESTINATION folder] "
                            "[GRAPH graph.json] [CLIPS file...] [ROOT folder] [OPTIONS flag...])")
    endif()
    if(OSSA_TOOL)
        set(tool "${OSSA_TOOL}")
    elseif(TARGET ossa::tool)
        set(tool ossa::tool)
    else()
        message(FATAL_ERROR "ossa_bake needs the tool: build ossa with OSSA_APPS, or set "
                            "OSSA_TOOL to the path of an ossa program")
    endif()

    set(options ${arg_OPTIONS})
    foreach(keyword GRAPH CLIPS ROOT)
        string(TOLOWER --${keyword} flag)
        foreach(path IN LISTS arg_${keyword})
            get_filename_component(path "${path}" ABSOLUTE)
            list(APPEND options ${flag} "${path}")
        endforeach()
    endforeach()
    get_filename_component(folder "${arg_DESTINATION}" ABSOLUTE
                           BASE_DIR "${CMAKE_CURRENT_BINARY_DIR}")
    set(depfiles "${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${target}.baked")

    set(outputs "")
    foreach(input IN LISTS arg_FILES)
        get_filename_component(input "${input}" ABSOLUTE)
        get_filename_component(stem "${input}" NAME_WLE)
        set(output "${folder}/${stem}.ossa")
        list(FIND outputs "${output}" earlier)
        if(NOT earlier EQUAL -1)
            message(FATAL_ERROR "ossa_bake: two files would both be written to ${output}")
        endif()
        list(APPEND outputs "${output}")
        add_custom_command(OUTPUT "${output}"
            COMMAND "${CMAKE_COMMAND}" -E make_directory "${folder}" "${depfiles}"
            COMMAND "${tool}" bake "${input}" ${options} -o "${folder}"
                    --depfile "${depfiles}/${stem}.d"
            DEPENDS "${tool}" "${input}"
            DEPFILE "${depfiles}/${stem}.d"
            COMMENT "Baking ${stem}.ossa" VERBATIM)
    endforeach()
    add_custom_target(${target} ALL DEPENDS ${outputs})
    set(${target}_FILES ${outputs} PARENT_SCOPE)
endfunction()
