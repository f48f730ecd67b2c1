#include "check/trial.hpp"

#include <fmt/format.h>
#include <haarness/ops.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <optional>
#include <tuple>

#include "check/random.hpp"
#include "core/error.hpp"

namespace haarness {
namespace {

constexpr std::byte guard{0xA5};

template <class T>
T element_at(const Bytes& bytes, size_t index) {
  T element;
  std::memcpy(&element, &bytes[index * sizeof(T)], sizeof(T));
  return element;
}

void make_nans_alike(Bytes& doubles) {
  constexpr double nan = NAN;
  for (size_t i = 0; i < doubles.size() / sizeof nan; ++i) {
    if (std::isnan(element_at<double>(doubles, i)))
      std::memcpy(&doubles[i * sizeof nan], &nan, sizeof nan);
  }
}

// An array with guard bytes before it and between its rows. The allocation ends with the last row,
// so that memory checkers see any access past it.
class GuardedArray {
 public:
  // `content` is null for an output.
  GuardedArray(const Backend& backend, const Shape& shape, const Array* content, Random& random)
      : backend_(backend), shape_(shape), is_input_(content != nullptr) {
    const size_t element = sdk::element_bytes(shape.type);
    const size_t offset = element * random.pick({0, 0, 1, 3, 64});
    const size_t stride = sdk::row_bytes(shape) + element * random.pick({0, 0, 1, 5, 64});
    mirror_.assign(offset + stride * (shape.height - 1) + sdk::row_bytes(shape), guard);
    const auto memory =
        random.pick<haarness_memory>({HAARNESS_HOST, HAARNESS_PINNED, backend.device_memory()});
    storage_ = backend.allocate({HAARNESS_U8, static_cast<int32_t>(mirror_.size()), 1}, memory);
    buffer_ = {storage_.buffer().memory, storage_.buffer().data, offset, stride};
    if (content) backend.copy(shape, content->buffer(), rows_in(mirror_));
    backend.copy(storage_.shape(), whole(mirror_), storage_.buffer());
  }

  const Buffer& buffer() const { return buffer_; }

  // An output's rows. Throws if anything else has changed.
  Bytes collect() {
    Bytes now(mirror_.size());
    backend_.copy(storage_.shape(), storage_.buffer(), whole(now));
    Bytes rows;
    if (!is_input_) {
      rows.resize(Array::size_bytes(shape_));
      backend_.copy(shape_, rows_in(now), {HAARNESS_HOST, rows.data(), 0, sdk::row_bytes(shape_)});
      backend_.copy(shape_, rows_in(now), rows_in(mirror_));
    }
    if (std::memcmp(now.data(), mirror_.data(), now.size()) != 0) {
      throw Error(Fault::failed, is_input_ ? "an input was changed"
                                           : "bytes outside an output's rows were written");
    }
    if (shape_.type == HAARNESS_F64) make_nans_alike(rows);
    return rows;
  }

 private:
  static Buffer whole(Bytes& bytes) { return {HAARNESS_HOST, bytes.data(), 0, bytes.size()}; }
  Buffer rows_in(Bytes& bytes) const {
    return {HAARNESS_HOST, bytes.data(), buffer_.offset_bytes, buffer_.stride_bytes};
  }

  Backend backend_;
  Shape shape_;
  bool is_input_;
  Bytes mirror_;
  Array storage_;
  Buffer buffer_{};
};

// One entry for each value.
using FrameArrays = std::vector<std::optional<GuardedArray>>;

FrameArrays make_arrays(const Backend& backend, const Graph& graph,
                        const std::vector<Array>& inputs, Random& random) {
  FrameArrays arrays;
  const Array* input = inputs.data();
  for (const auto& [shape, role] : graph.values) {
    std::optional<GuardedArray>& array = arrays.emplace_back();
    if (role == HAARNESS_INTERNAL || shape.type == HAARNESS_LIST) continue;
    array.emplace(backend, shape, role == HAARNESS_INPUT ? input++ : nullptr, random);
  }
  return arrays;
}

Bytes sorted_hits(std::span<const haarness_hit> list) {
  std::vector<haarness_hit> hits(list.begin(), list.end());
  std::ranges::sort(hits, {},
                    [](const haarness_hit& hit) { return std::tie(hit.level, hit.y, hit.x); });
  const std::span<const std::byte> bytes = std::as_bytes(std::span(hits));
  return {bytes.begin(), bytes.end()};
}

std::string describe_element(haarness_type type, const Bytes& bytes, size_t index) {
  std::string text;
  if (sdk::with_type<uint8_t, int32_t, int64_t, double>(
          type, [&]<class T>(T) { text = fmt::to_string(element_at<T>(bytes, index)); })) {
    return text;
  }
  if (index * sizeof(haarness_hit) >= bytes.size()) return "nothing";
  const auto hit = element_at<haarness_hit>(bytes, index);
  return fmt::format("(level {}, x {}, y {}, score {})", hit.level, hit.x, hit.y, hit.score);
}

std::string describe_difference(const Shape& shape, const Bytes& actual, const Bytes& expected) {
  const bool is_list = shape.type == HAARNESS_LIST;
  const size_t element = is_list ? sizeof(haarness_hit) : sdk::element_bytes(shape.type);
  const size_t index = (std::ranges::mismatch(actual, expected).in1 - actual.begin()) / element;
  const std::string place =
      is_list ? fmt::format("hit {} of {}", index, expected.size() / element)
              : fmt::format("element ({}, {})", index % shape.width, index / shape.width);
  return fmt::format("{} is {}, not {}", place, describe_element(shape.type, actual, index),
                     describe_element(shape.type, expected, index));
}

}  // namespace

Results run_trial(const Backend& backend, const Case& test, uint64_t seed) {
  Random random(seed);
  const int slots = random.integer(1, 2);
  const int frames = static_cast<int>(test.frames.size());
  std::vector<FrameArrays> in_flight(slots);  // declared first, so that it outlives the plan
  Plan plan(backend, test.graph, slots);

  const auto submit = [&](int slot, const std::vector<Array>& inputs) {
    in_flight[slot] = make_arrays(backend, test.graph, inputs, random);
    std::vector<Buffer> buffers;
    for (const auto& array : in_flight[slot]) buffers.push_back(array ? array->buffer() : Buffer{});
    plan.submit(slot, buffers);
  };
  const auto collect = [&](int slot) {
    plan.wait(slot);
    std::vector<Bytes> values(test.graph.values.size());
    for (ValueId id = 0; id < std::ssize(values); ++id) {
      if (std::optional<GuardedArray>& array = in_flight[slot][id]) {
        values[id] = array->collect();
      } else if (test.graph.values[id].role == HAARNESS_OUTPUT) {
        values[id] = sorted_hits(plan.list<haarness_hit>(slot, id));
      }
    }
    return values;
  };

  Results results;
  for (int frame = 0; frame < frames + slots; ++frame) {
    if (frame >= slots) results.push_back(collect(frame % slots));
    if (frame < frames) submit(frame % slots, test.frames[frame]);
  }
  return results;
}

std::string first_difference(const Case& test, const Results& actual, const Results& expected) {
  for (size_t frame = 0; frame < test.frames.size(); ++frame) {
    for (const Graph::Node& node : test.graph.nodes) {
      for (size_t output = 0; output < node.outputs.size(); ++output) {
        const ValueId id = node.outputs[output];
        if (id == HAARNESS_ABSENT || actual[frame][id] == expected[frame][id]) continue;
        return fmt::format("{}: frame {}: output {} of {}: {}", test.name, frame, output, node.op,
                           describe_difference(test.graph.values[id].shape, actual[frame][id],
                                               expected[frame][id]));
      }
    }
  }
  return {};
}

}  // namespace haarness
