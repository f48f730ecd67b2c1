// Reads OpenCV's two cascade layouts. Only the old one has a <size>.
#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "cascade/cascade_file.hpp"
#include "cascade/storage_xml.hpp"

namespace haarness {
namespace {

using pugi::xml_node;

class Reader {
 public:
  Reader(std::string_view text, const std::string& file_name) : xml_(text, file_name) {}

  std::shared_ptr<const Cascade> read() {
    const xml_node root = xml_.content();
    const std::vector<Cascade::Stage> stages =
        root.child("size") ? old_layout(root) : current_layout(root);
    return xml_.at(root, [&] { return std::make_shared<const Cascade>(kind_, window_, stages); });
  }

 private:
  void set_window(xml_node node, Size window) {
    xml_.at(node, [&] { Cascade::check_window(window); });
    window_ = window;
  }

  haarness_rect rect(xml_node node, size_t number_count) const {
    const std::vector<double> n = xml_.numbers(node, number_count);
    return {xml_.integer(node, n[0]), xml_.integer(node, n[1]), xml_.integer(node, n[2]),
            xml_.integer(node, n[3]), number_count == 5 ? xml_.real(node, n[4]) : 1};
  }

  void read_haar_rects(xml_node feature, haarness_split& split) const {
    const std::vector<xml_node> items = xml_.items(xml_.child(feature, "rects"));
    if (items.empty() || items.size() > std::size(split.rects)) {
      xml_.fail(feature, fmt::format("a feature has {} rectangles, not 1 to 3", items.size()));
    }
    // Some trainers pad a feature with rectangles that add nothing.
    for (const xml_node item : items) {
      const haarness_rect r = rect(item, 5);
      if (r.weight != 0 && r.width != 0 && r.height != 0) split.rects[split.rect_count++] = r;
    }
    if (split.rect_count == 0) {
      split.rects[split.rect_count++] = {0, 0, 1, 1, 0};
    } else if (const xml_node tilted = feature.child("tilted")) {
      split.tilted = xml_.integer(tilted) != 0 ? 1 : 0;
    }
  }

  // A split with only its feature set.
  haarness_split feature(xml_node node) const {
    haarness_split split{};
    if (kind_ == HAARNESS_LBP) {
      split.rects[split.rect_count++] = rect(xml_.child(node, "rect"), 4);
    } else {
      read_haar_rects(node, split);
    }
    xml_.at(node, [&] { Cascade::check_feature(kind_, window_, split); });
    return split;
  }

  Cascade::Tree old_tree(xml_node list) const {
    Cascade::Tree tree;
    const auto side = [&](xml_node node, const char* leaf_name, const char* node_name) {
      if (const xml_node child = node.child(node_name); child && !node.child(leaf_name)) {
        const int32_t index = xml_.integer(child);
        if (index < 1) xml_.fail(child, fmt::format("<{}> must be a later node", node_name));
        return index;
      }
      tree.leaves.push_back(xml_.real(xml_.child(node, leaf_name)));
      return 1 - static_cast<int32_t>(tree.leaves.size());
    };
    for (const xml_node node : xml_.items(list)) {
      haarness_split split = feature(xml_.child(node, "feature"));
      split.threshold = xml_.real(xml_.child(node, "threshold"));
      split.left = side(node, "left_val", "left_node");
      split.right = side(node, "right_val", "right_node");
      tree.splits.push_back(split);
    }
    xml_.at(list, [&] { Cascade::check_links(tree); });
    return tree;
  }

  std::vector<Cascade::Stage> old_layout(xml_node root) {
    const xml_node size = xml_.child(root, "size");
    const std::vector<double> sides = xml_.numbers(size, 2);
    set_window(size, {xml_.integer(size, sides[0]), xml_.integer(size, sides[1])});
    std::vector<Cascade::Stage> stages;
    for (const xml_node node : xml_.items(xml_.child(root, "stages"))) {
      Cascade::Stage& stage = stages.emplace_back();
      stage.threshold = xml_.real(xml_.child(node, "stage_threshold"));
      for (const xml_node tree : xml_.items(xml_.child(node, "trees"))) {
        stage.trees.push_back(old_tree(tree));
      }
    }
    return stages;
  }

  Cascade::Tree current_tree(xml_node weak, std::span<const haarness_split> features) const {
    const xml_node nodes = xml_.child(weak, "internalNodes");
    const std::vector<double> numbers = xml_.numbers(nodes);
    const size_t per_node = kind_ == HAARNESS_LBP ? 11 : 4;
    if (numbers.size() % per_node != 0) {
      xml_.fail(nodes, fmt::format("<internalNodes> holds {} numbers; each node takes {}",
                                   numbers.size(), per_node));
    }
    Cascade::Tree tree;
    for (size_t first = 0; first < numbers.size(); first += per_node) {
      const double* n = &numbers[first];
      const int32_t index = xml_.integer(nodes, n[2]);
      if (index < 0 || index >= std::ssize(features)) {
        xml_.fail(nodes, fmt::format("a node uses feature {}, but the file has only {} features",
                                     index, features.size()));
      }
      haarness_split& split = tree.splits.emplace_back(features[index]);
      split.left = xml_.integer(nodes, n[0]);
      split.right = xml_.integer(nodes, n[1]);
      if (kind_ == HAARNESS_LBP) {
        for (int word = 0; word < 8; ++word) split.subset[word] = xml_.integer(nodes, n[3 + word]);
      } else {
        split.threshold = xml_.real(nodes, n[3]);
      }
    }
    const xml_node leaves = xml_.child(weak, "leafValues");
    for (const double leaf : xml_.numbers(leaves)) tree.leaves.push_back(xml_.real(leaves, leaf));
    return tree;
  }

  void read_kind(xml_node root) {
    const xml_node node = xml_.child(root, "featureType");
    const std::string_view type = node.child_value();
    if (type != "HAAR" && type != "LBP") {
      xml_.fail(node, fmt::format("{:.40} cascades are not supported, only HAAR and LBP", type));
    }
    kind_ = type == "LBP" ? HAARNESS_LBP : HAARNESS_HAAR;
  }

  std::vector<Cascade::Stage> current_layout(xml_node root) {
    read_kind(root);
    const xml_node width = xml_.child(root, "width");
    set_window(width, {xml_.integer(width), xml_.integer(xml_.child(root, "height"))});
    std::vector<haarness_split> features;
    for (const xml_node node : xml_.items(xml_.child(root, "features"))) {
      features.push_back(feature(node));
    }
    std::vector<Cascade::Stage> stages;
    std::vector<xml_node> places;
    bool only_stumps = true;
    for (const xml_node node : xml_.items(xml_.child(root, "stages"))) {
      Cascade::Stage& stage = stages.emplace_back();
      stage.threshold = xml_.real(xml_.child(node, "stageThreshold"));
      for (const xml_node weak : xml_.items(xml_.child(node, "weakClassifiers"))) {
        stage.trees.push_back(current_tree(weak, features));
        places.push_back(weak);
        only_stumps = only_stumps && stage.trees.back().splits.size() == 1;
      }
    }
    auto place = places.begin();
    for (Cascade::Stage& stage : stages) {
      for (Cascade::Tree& tree : stage.trees) {
        // OpenCV ignores the links of a cascade that has only stumps.
        if (only_stumps) {
          tree.splits[0].left = 0;
          tree.splits[0].right = -1;
        }
        xml_.at(*place++, [&] { Cascade::check_links(tree); });
      }
    }
    return stages;
  }

  StorageXml xml_;
  int kind_ = HAARNESS_HAAR;
  Size window_;
};

}  // namespace

std::shared_ptr<const Cascade> parse_cascade(std::string_view xml, const std::string& file_name) {
  return Reader(xml, file_name).read();
}

}  // namespace haarness
