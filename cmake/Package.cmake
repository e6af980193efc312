# What users get besides the programs. The build tree serves find_package too.

include(CMakePackageConfigHelpers)
set(config_folder share/cmake/gpuvet)
configure_file(cmake/package/gpuvetConfig.cmake ${config_folder}/gpuvetConfig.cmake COPYONLY)
write_basic_package_version_file(${config_folder}/gpuvetConfigVersion.cmake
                                 COMPATIBILITY AnyNewerVersion ARCH_INDEPENDENT)
install(DIRECTORY "${PROJECT_BINARY_DIR}/${config_folder}/" DESTINATION ${config_folder})

# These would litter the root of a Python environment, so the wheel leaves them out.
install(FILES CHANGELOG.md README.md DESTINATION . COMPONENT extras)
install(PROGRAMS ci/first-contact ci/fleet.sbatch DESTINATION ci COMPONENT extras)
install(FILES ci/torch_ratio.py DESTINATION ci COMPONENT extras)
install(DIRECTORY ci/templates DESTINATION ci COMPONENT extras)
install(DIRECTORY docs examples DESTINATION . COMPONENT extras PATTERN __pycache__ EXCLUDE)
