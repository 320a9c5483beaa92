heapprof_add_unit_test(html-tests
  SOURCES HtmlTest.cpp
  LIBRARIES heapprof-test-profiles)
