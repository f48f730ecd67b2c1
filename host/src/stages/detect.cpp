#include <nlohmann/json.hpp>

#include <algorithm>

#include "cascade/cascade_file.hpp"
#include "graph/ops.hpp"
#include "stages/stage.hpp"

namespace haarness {
namespace {

// Moves an interval from an axis of `from` pixels to one of `to`. Each end is rounded on its own,
// so that it stays inside the image.
void rescale(int& start, int& length, int from, int to) {
  const auto move = [=](int64_t edge) {
    return static_cast<int>((2 * edge * to + from) / (2 * from));
  };
  const int end = move(start + length);
  start = std::min(move(start), to - 1);
  length = std::max(end - start, 1);
}

Json describe_boxes(std::vector<Detection> boxes, Size searched, Size first) {
  if (searched != first) {
    for (Detection& box : boxes) {
      rescale(box.x, box.width, searched.width, first.width);
      rescale(box.y, box.height, searched.height, first.height);
    }
    std::ranges::sort(boxes);
  }
  Json list = Json::array();
  for (const Detection& box : boxes) {
    Json& entry = list.emplace_back();
    entry["x"] = box.x;
    entry["y"] = box.y;
    entry["width"] = box.width;
    entry["height"] = box.height;
    entry["neighbors"] = box.neighbors;
    entry["score"] = box.score;
  }
  return list;
}

Stage configure(const Options& options) {
  const ConfigNode& name = options.node("cascade");
  const std::shared_ptr<const Cascade> cascade = at_place(
      options.place("cascade"), [&] { return load_cascade(find_cascade(name.text, name.folder)); });
  const SearchOptions limits{options.get<double>("scale_factor"), options.get<int>("min_neighbors"),
                             options.get<Size>("min_size"), options.get<Size>("max_size")};
  return {[cascade, limits, place = options.place("scale_factor")](Graph& graph, ValueId input) {
    const Size searched = size_of(graph, input);
    const Size first = size_of(graph, first_image);
    const auto search =
        at_place(place, [&] { return std::make_shared<const Search>(cascade, searched, limits); });
    const ValueId hits = add_detect(graph, input, search);
    graph.export_value(hits);
    return Binding{.report = [=](std::span<const Value> values, Json& entry) {
      entry = describe_boxes(search->detections(values[hits].hits), searched, first);
    }};
  }};
}

}  // namespace

StageType detect_stage() {
  constexpr int most = 1'000'000;
  return {"detect",
          "Finds objects with a Haar or LBP cascade, as OpenCV's detectMultiScale does.",
          Yield::entry,
          {{.name = "cascade",
            .type = Option::Type::text,
            .help = "An XML file, or the name of an installed stock cascade.",
            .required = true},
           {.name = "scale_factor",
            .type = Option::Type::real,
            .help = "The ratio from one searched size to the next.",
            .fallback = "1.1",
            .minimum = 1,
            .maximum = 1000},
           {.name = "min_neighbors",
            .type = Option::Type::integer,
            .help = "A box needs more raw hits than this. With 0, the raw hits are the boxes.",
            .fallback = "3",
            .maximum = most},
           {.name = "min_size",
            .type = Option::Type::size,
            .help = "The smallest box to search for.",
            .fallback = "0",
            .maximum = most},
           {.name = "max_size",
            .type = Option::Type::size,
            .help = "The largest box to search for; 0 is no limit.",
            .fallback = "0",
            .maximum = most}},
          configure};
}

}  // namespace haarness
