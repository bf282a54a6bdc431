# GTEST_ROOT is where GoogleTest is installed, compiled by Emscripten.
CXXFLAGS := -std=c++17 -Wall -Isrc -I$(GTEST_ROOT)/include
LDLIBS := -L$(GTEST_ROOT)/lib -lgtest_main -lgmock -lgtest

build/cart_test.js: build/src/cart.o build/test/cart_test.o
	em++ $^ $(LDLIBS) -o $@

build/%.o: %.cc src/cart.h
	mkdir -p $(@D)
	em++ $(CXXFLAGS) -c $< -o $@
