#include <nlohmann/json.hpp>

#include "cascade/cascade_file.hpp"
#include "results/boxes.hpp"
#include "stages/stage.hpp"

namespace haarness {
namespace {

Json describe_boxes(const std::vector<Box>& boxes) {
  Json list = Json::array();
  for (const Box& box : boxes) {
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
  const std::filesystem::path file =
      at_place(options.place("cascade"), [&] { return find_cascade(name.text, name.folder); });
  const std::shared_ptr<const Cascade> cascade =
      at_place(options.place("cascade"), [&] { return load_cascade(file); });
  const DetectOptions limits{options.get<double>("scale_factor"), options.get<int>("min_neighbors"),
                             options.get<Size>("min_size"), options.get<Size>("max_size")};
  const auto bind_detect = [cascade, limits,
                            place = options.place("scale_factor")](const Site& site) {
    // A wrong type is no fault of scale_factor, as all else that is left to go wrong is.
    const auto bind = [&] { return BoundDetector(site.graph, site.image, cascade, limits); };
    const BoundDetector detector =
        site.shape().type == HAARNESS_U8 ? at_place(place, bind) : bind();
    const auto boxes = [detector, first = size_of(site.graph, first_image)](
                           std::span<const Value> values) { return detector.read(values, first); };
    return Binding{.report = [=](std::span<const Value> values,
                                 Json& entry) { entry = describe_boxes(boxes(values)); },
                   .result = boxes};
  };
  return {.bind = bind_detect, .files = {file}};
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
