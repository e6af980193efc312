# What users get besides the programs. The build tree serves find_package too.

include(CMakePackageConfigHelpers)
set(config_folder share/cmake/gpuvet)
configure_file(cmake/package/gpuvetConfig.cmake ${config_folder}/gpuvetConfig.cmake COPYONLY)
write_basic_package_version_file(${config_folder}/gpuvetConfigVersion.cmake
                                 COMPATIBILITY AnyNewerVersion ARCH_INDEPENDENT)
install(DIRECTORY "${PROJECT_BINARY_DIR}/${config_folder}/" DESTINATION ${config_folder})

install(FILES cli/completion.bash DESTINATION share/bash-completion/completions RENAME gpuvet)
install(FILES CHANGELOG.md README.md DESTINATION .)
install(PROGRAMS ci/first-contact ci/fleet.sbatch DESTINATION ci)
install(FILES ci/torch_ratio.py DESTINATION ci)
install(DIRECTORY ci/templates DESTINATION ci)
install(DIRECTORY docs examples DESTINATION .)
