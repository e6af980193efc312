# Read each time that ctest runs, so the tests follow this machine and the GPUVET_* variables.
get_filename_component(worker "${CMAKE_CURRENT_LIST_DIR}/../../../bin/gpuvet-conformance" ABSOLUTE)

if(NOT "$ENV{GPUVET_BASELINES}" STREQUAL "")
  get_filename_component(programs "${worker}" DIRECTORY)
  add_test(perf.gate "${programs}/gpuvet" run)
  set_tests_properties(perf.gate PROPERTIES LABELS perf RUN_SERIAL TRUE TIMEOUT 14400)
  # --test-dir changes the folder, but the variables' paths are meant from where ctest was started.
  if(IS_DIRECTORY "$ENV{PWD}")
    set_tests_properties(perf.gate PROPERTIES WORKING_DIRECTORY "$ENV{PWD}")
  endif()
endif()

execute_process(COMMAND "${worker}" --list-suites
                OUTPUT_VARIABLE listing RESULT_VARIABLE status ERROR_QUIET)
if(NOT status EQUAL 0)
  # As a test, the same command shows its message and makes the run red under any label.
  add_test(conformance.setup "${worker}" --list-suites)
  set_tests_properties(conformance.setup PROPERTIES LABELS "conformance;loader")
  return()
endif()

string(REPLACE ";" "\;" listing "${listing}")
string(REGEX MATCHALL "[^\n]+" lines "${listing}")
foreach(line IN LISTS lines)
  if(line MATCHES "^loader_([^ ]+)$")
    add_test(loader.${CMAKE_MATCH_1} "${worker}" --target eigen --suite ${line} --gtest_brief=1)
    set_tests_properties(loader.${CMAKE_MATCH_1} PROPERTIES
                         LABELS loader SKIP_RETURN_CODE 77 TIMEOUT 1800)
    continue()
  endif()

  string(REGEX MATCH "^([^ ]+) ([^ ]+) (.+)$" line "${line}")
  set(suite "${CMAKE_MATCH_1}")
  set(need "${CMAKE_MATCH_2}")
  set(target "${CMAKE_MATCH_3}")

  set(flags "")
  if(need STREQUAL "optional")
    set(flags --if-available)
  endif()
  if(suite STREQUAL "loader")
    set(label loader)
    set(name "loader.${target}")
  else()
    set(label conformance)
    set(name "conformance.${target}.${suite}")
  endif()

  add_test("${name}" "${worker}" --target "${target}" --suite ${suite} ${flags} --gtest_brief=1)
  set_tests_properties("${name}" PROPERTIES LABELS ${label} SKIP_RETURN_CODE 77 TIMEOUT 1800)
endforeach()
