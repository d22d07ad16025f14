# Several ranks on this machine, communicating through shared memory, whatever its user and number of cores.
set(environment OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1
                PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader
                OMPI_MCA_btl_vader_single_copy_mechanism=none OMPI_MCA_hwloc_base_binding_policy=none)

add_executable(mpi_ranks ranks.cpp)
target_link_libraries(mpi_ranks PRIVATE nonet::mpi nonet_checked)
foreach(ranks 1 2 4)
  add_test(NAME "mpi executor on ${ranks}" COMMAND ${MPIEXEC_EXECUTABLE} -n ${ranks} $<TARGET_FILE:mpi_ranks>)
endforeach()

foreach(scenario successive_clusters finalised_runtime static_cluster thread_level)
  add_test(NAME "mpi ${scenario}" COMMAND ${MPIEXEC_EXECUTABLE} -n 2 $<TARGET_FILE:mpi_ranks> ${scenario})
endforeach()

add_executable(without_mpi without_mpi.cpp ${PROJECT_SOURCE_DIR}/examples/cli/cluster.cpp)
target_link_libraries(without_mpi PRIVATE nonet::nonet nonet_checked)
add_test(NAME "mpi absent on 1" COMMAND ${MPIEXEC_EXECUTABLE} -n 1 $<TARGET_FILE:without_mpi>)
add_test(NAME "mpi absent on 2" COMMAND ${MPIEXEC_EXECUTABLE} -n 2 $<TARGET_FILE:without_mpi>)
set_tests_properties("mpi absent on 2" PROPERTIES PASS_REGULAR_EXPRESSION "built without MPI"
                                                  FAIL_REGULAR_EXPRESSION "started\n")

# The methods are run through the program, which saves compiling them once more.
foreach(case gospel labnet validate failure)
  add_test(NAME "mpi program ${case}"
           COMMAND ${CMAKE_COMMAND} -D CASE=${case} -D MPIEXEC=${MPIEXEC_EXECUTABLE}
                   -D PROGRAM=$<TARGET_FILE:nonet_cli> -P ${CMAKE_CURRENT_SOURCE_DIR}/program.cmake)
endforeach()

get_property(tests DIRECTORY PROPERTY TESTS)
set_tests_properties(${tests} PROPERTIES ENVIRONMENT "${environment}" TIMEOUT 300)
