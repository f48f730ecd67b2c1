#pragma once

// Marks what the library offers to programs. All else in it is hidden.
#define HAARNESS_API __attribute__((visibility("default")))
