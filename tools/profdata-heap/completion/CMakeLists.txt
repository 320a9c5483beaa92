# bash-completion loads the file that is named after the command.
set(completion_dir share/bash-completion/completions)

foreach(command IN ITEMS profdata-heap heap-clang heap-clang++)
  set(built ${PROJECT_BINARY_DIR}/${completion_dir}/${command})
  configure_file(completion.sh ${built} COPYONLY)
  install(FILES ${built} DESTINATION ${completion_dir})
endforeach()
