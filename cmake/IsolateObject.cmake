# Copies the object INPUT to OUTPUT, with SYMBOL as the only symbol that it shares.
#
# The linker keeps one copy of each inline function and template, whichever object it came from. If
# that is an object compiled for AVX, code meant for any processor ends up calling AVX code.

execute_process(COMMAND ${LINKER} -r --force-group-allocation ${INPUT} -o ${OUTPUT}
                COMMAND_ERROR_IS_FATAL ANY)
# A "unique" symbol can be made local only after it has been made weak.
execute_process(COMMAND ${NM} --extern-only --defined-only --just-symbols ${OUTPUT}
                OUTPUT_FILE ${OUTPUT}.defined COMMAND_ERROR_IS_FATAL ANY)
execute_process(COMMAND ${OBJCOPY} --weaken-symbols=${OUTPUT}.defined ${OUTPUT}
                COMMAND_ERROR_IS_FATAL ANY)
execute_process(COMMAND ${OBJCOPY} --keep-global-symbol=${SYMBOL} ${OUTPUT}
                COMMAND_ERROR_IS_FATAL ANY)

execute_process(COMMAND ${NM} --extern-only --defined-only --just-symbols ${OUTPUT}
                OUTPUT_VARIABLE shared OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
if(NOT shared STREQUAL SYMBOL)
  file(REMOVE ${OUTPUT})
  message(FATAL_ERROR "${OUTPUT} must share only ${SYMBOL}, but shares:\n${shared}")
endif()
