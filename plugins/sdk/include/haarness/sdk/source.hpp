// Writing a source in C++: derive from Source, and export source_plugin<YourSource>().
// haarness/plugin.h gives the ownership and threading rules. Report errors by throwing.
#pragma once

#include <haarness/plugin.h>
#include <haarness/sdk/status.hpp>

#include <memory>
#include <optional>
#include <string>

// The C interface's opaque handle is the base of the C++ class.
struct haarness_source {};

namespace haarness::sdk {

struct Picture {
  haarness_shape shape;
  int64_t time_us;
};

// A derived class is constructed from a haarness_source_request.
class Source : public haarness_source {
 public:
  virtual ~Source() = default;

  virtual int64_t frame_count() const { return 0; }
  virtual const char* notice() const { return ""; }
  // Nothing at the end.
  virtual std::optional<Picture> next() = 0;
  virtual void read(const haarness_buffer& luma) = 0;
};

// What haarness_plugin_entry returns. `summary` is a string literal.
template <class Derived>
const haarness_plugin* source_plugin(const char* summary) {
  static const haarness_source_api api{
      sizeof api,
      [](const haarness_source_request* request, haarness_source** handle,
         haarness_source_info* info, haarness_error* error) {
        return guarded(error, [&] {
          std::unique_ptr<Source> source = std::make_unique<Derived>(*request);
          info->frame_count = source->frame_count();
          info->notice = source->notice();
          *handle = source.release();
        });
      },
      [](haarness_source* source) { delete static_cast<Source*>(source); },
      [](haarness_source* source, haarness_picture* picture, haarness_error* error) {
        return guarded(error, [&] {
          const std::optional<Picture> next = static_cast<Source*>(source)->next();
          picture->end = next ? 0 : 1;
          if (!next) return;
          picture->shape = next->shape;
          picture->time_us = next->time_us;
        });
      },
      [](haarness_source* source, const haarness_buffer* luma, haarness_error* error) {
        return guarded(error, [&] { static_cast<Source*>(source)->read(*luma); });
      }};
  static const haarness_plugin plugin{sizeof plugin, HAARNESS_ABI_VERSION, summary, nullptr, &api};
  return &plugin;
}

}  // namespace haarness::sdk
