// Assertions for the C++ tests.
#pragma once

#include <garzone.hpp>

#include "check.h"

inline void check_has(const std::string &text, const std::string &part, const char *file, int line) {
  check_has(text.c_str(), part.c_str(), file, line);
}

// The exception of type `Expected` that `body` must throw.
template <class Expected = garzone::Error, class Body> Expected thrown_by(Body body) {
  try {
    body();
  } catch (const Expected &exception) {
    return exception;
  }
  CHECK(!"an exception");
  std::abort();
}
