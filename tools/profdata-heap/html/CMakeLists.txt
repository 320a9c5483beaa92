function(read_page_file name variable)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS page/${name})
  file(READ page/${name} text)
  set(${variable} "${text}" PARENT_SCOPE)
endfunction()

# The scripts are ES modules, so that editors and linters follow their imports.
# A page gets them as one script, in the order given.
function(join_scripts variable)
  set(joined "")
  foreach(script IN LISTS ARGN)
    read_page_file(${script}.js text)
    string(REGEX REPLACE "\nimport [^;]*;" "" text "${text}")
    string(REPLACE "\nexport " "\n" text "${text}")
    string(APPEND joined "\n${text}")
  endforeach()
  set(${variable} "${joined}" PARENT_SCOPE)
endfunction()

read_page_file(body.html PAGE_BODY)
read_page_file(style.css PAGE_STYLE)
set(common units dom data terms figures search groups tree state address canvas
  rows flame table contexts stack pane controls)
join_scripts(PROFILE_SCRIPT ${common} plot lists moments timeline histogram
  struct context summary findings profile)
join_scripts(COMPARISON_SCRIPT ${common} changes comparison)
join_scripts(IMAGE_SCRIPT units image)
configure_file(Assets.cpp.in Assets.cpp @ONLY)

add_library(heapprof-html-assets STATIC ${CMAKE_CURRENT_BINARY_DIR}/Assets.cpp)
target_link_libraries(heapprof-report PRIVATE heapprof-html-assets)
target_sources(heapprof-report PRIVATE
  Embedding.cpp
  FlameGraph.cpp
  HtmlReport.cpp
  Page.cpp
  PageData.cpp
  PageDetail.cpp
  PageStacks.cpp)
