target_sources(profdata-heap PRIVATE Output.cpp Terminal.cpp)
