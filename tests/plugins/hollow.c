/* A plugin whose backend has no functions. */
#include <haarness/plugin.h>

const haarness_plugin* haarness_plugin_entry(void) {
  static const haarness_backend_api api = {.size = sizeof api};
  static const haarness_plugin plugin = {sizeof plugin, HAARNESS_ABI_VERSION, "", &api, NULL};
  return &plugin;
}
