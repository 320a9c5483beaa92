# The scripts are ES modules, so that editors and linters follow their imports.
# The page gets them as one module, in this order.
set(scripts units dom data state canvas tree flame plot table lists moments
  timeline histogram struct stack context summary main)

function(read_page_file name variable)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS page/${name})
  file(READ page/${name} text)
  set(${variable} "${text}" PARENT_SCOPE)
endfunction()

read_page_file(body.html PAGE_BODY)
read_page_file(style.css PAGE_STYLE)
set(PAGE_SCRIPT "")
foreach(script IN LISTS scripts)
  read_page_file(${script}.js text)
  string(REGEX REPLACE "\nimport [^;]*;" "" text "${text}")
  string(REPLACE "\nexport " "\n" text "${text}")
  string(APPEND PAGE_SCRIPT "\n${text}")
endforeach()
configure_file(Assets.cpp.in Assets.cpp @ONLY)

add_library(heapprof-html-assets STATIC ${CMAKE_CURRENT_BINARY_DIR}/Assets.cpp)
target_link_libraries(heapprof-report PRIVATE heapprof-html-assets)
target_sources(heapprof-report PRIVATE
  Embedding.cpp
  FlameGraph.cpp
  HtmlReport.cpp
  PageData.cpp
  PageDetail.cpp)
