#include "support/backends.hpp"

namespace haarness::test {

const Registry& registry() {
  static const Registry plugins = Registry::standard();
  return plugins;
}

}  // namespace haarness::test
