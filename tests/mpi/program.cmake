# `mpirun nonet`: a method prints the same JSON, once, on any number of ranks. JSON holds every bit of a number.
if(CASE STREQUAL failure)
  # Only rank 1 lacks its file. Rank 0 must print the error rather than deadlock.
  execute_process(COMMAND ${MPIEXEC} -n 1 ${PROGRAM} gospel --demo : -n 1 ${PROGRAM} gospel absent.tsv absent2.tsv
                  RESULT_VARIABLE status OUTPUT_VARIABLE output ERROR_VARIABLE errors)
  string(REGEX MATCHALL "nonet: rank 1: absent.tsv" messages "${errors}")
  list(LENGTH messages count)
  if(NOT status EQUAL 2 OR NOT count EQUAL 1 OR NOT output STREQUAL "")
    message(FATAL_ERROR "status ${status}\n${output}\n${errors}")
  endif()
  return()
endif()

set(command ${PROGRAM} ${CASE} --demo --json)
if(CASE STREQUAL validate)
  list(APPEND command --library-size 100 --permutations 39 --repeats 2 --no-map)
endif()
execute_process(COMMAND ${command} --threads 1 OUTPUT_VARIABLE expected COMMAND_ERROR_IS_FATAL ANY)
foreach(ranks 1 2 4)
  execute_process(COMMAND ${MPIEXEC} -n ${ranks} ${command} --threads 1 OUTPUT_VARIABLE output COMMAND_ERROR_IS_FATAL ANY)
  if(NOT output STREQUAL expected)
    message(FATAL_ERROR "${CASE} gives another result on ${ranks} ranks")
  endif()
endforeach()
