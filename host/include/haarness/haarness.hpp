// The whole C++ interface. docs/cpp-api.md is its guide.
#pragma once

#include <haarness/engine.hpp>
#include <haarness/stream.hpp>
