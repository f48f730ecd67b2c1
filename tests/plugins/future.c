/* A plugin from a later version of the interface. */
#include <haarness/plugin.h>

const haarness_plugin* haarness_plugin_entry(void) {
  static const haarness_plugin plugin = {sizeof plugin, HAARNESS_ABI_VERSION + 1, "", NULL, NULL};
  return &plugin;
}
