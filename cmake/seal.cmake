# Rewrites an installed static library as one object whose only global symbols are nfk_ ones, so that no internal name
# can clash with a game's.
function(navfolk_seal archive linker objcopy ar)
    string(REGEX REPLACE "\\.a$" ".o" object "${archive}")
    execute_process(COMMAND ${linker} -r --force-group-allocation --whole-archive "${archive}" -o "${object}"
                    COMMAND_ERROR_IS_FATAL ANY)
    execute_process(COMMAND ${objcopy} --wildcard --keep-global-symbol=nfk_* "${object}" COMMAND_ERROR_IS_FATAL ANY)
    file(REMOVE "${archive}")
    execute_process(COMMAND ${ar} rcsD "${archive}" "${object}" COMMAND_ERROR_IS_FATAL ANY)
    file(REMOVE "${object}")
endfunction()
