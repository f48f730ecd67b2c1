#include "api/engines.hpp"

#include <cstdlib>

#include "support/backends.hpp"

namespace haarness::test {
namespace {

std::vector<std::string> all_backends() {
  std::vector<std::string> names = registry().names();
  std::erase(names, "ffmpeg");
  return names;
}

}  // namespace

void Api::SetUp() {
  const char* wanted = std::getenv("HAARNESS_TEST_DEVICE");
  try {
    for (const Device& device : BackendPlugin(registry(), GetParam()).devices()) {
      if (wanted != nullptr && device.description.find(wanted) == std::string::npos) continue;
      engines_.emplace_back(GetParam(), EngineOptions{device.selector});
    }
  } catch (const Error& error) {
    if (error.fault() != Fault::unavailable) throw;
    GTEST_SKIP() << error.what();
  }
  if (engines_.empty()) GTEST_SKIP() << "no device matches HAARNESS_TEST_DEVICE";
}

void Api::on_each_device(const std::function<void(const Engine&)>& body) const {
  for (const Engine& engine : engines_) {
    SCOPED_TRACE(engine.description());
    body(engine);
  }
}

std::string refusal(const std::function<void()>& body) {
  try {
    body();
  } catch (const Error& error) {
    if (error.fault() == Fault::usage) return error.what();
    throw;
  }
  return "nothing was thrown";
}

INSTANTIATE_TEST_SUITE_P(, Api, testing::ValuesIn(all_backends()),
                         [](const auto& instance) { return instance.param; });

}  // namespace haarness::test
