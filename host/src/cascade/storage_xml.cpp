#include "cascade/storage_xml.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>
#include <utility>

namespace haarness {
namespace {

bool is_space(char letter) { return letter == ' ' || (letter >= '\t' && letter <= '\r'); }

}  // namespace

StorageXml::StorageXml(std::string_view text, std::string file_name)
    : text_(text), file_name_(std::move(file_name)) {
  if (text.empty()) throw Error(Fault::usage, fmt::format("{}: the file is empty", file_name_));
  const pugi::xml_parse_result result = document_.load_buffer(
      text.data(), text.size(), pugi::parse_minimal | pugi::parse_cdata | pugi::parse_trim_pcdata);
  if (result) return;
  const bool cut_short = text.find("<opencv_storage") != std::string_view::npos &&
                         text.find("</opencv_storage>") == std::string_view::npos;
  fail_at(result.offset,
          cut_short ? "the file is cut short: it ends before </opencv_storage>"
                    : fmt::format("this is not a cascade in XML: {}", result.description()));
}

pugi::xml_node StorageXml::content() const {
  const pugi::xml_node root = document_.document_element();
  if (std::string_view(root.name()) != "opencv_storage") {
    fail(root, fmt::format("this is not a cascade: it starts with <{:.40}>, not <opencv_storage>",
                           root.name()));
  }
  const pugi::xml_node content =
      root.find_child([](pugi::xml_node node) { return node.type() == pugi::node_element; });
  if (!content) fail(root, "<opencv_storage> is empty");
  return content;
}

pugi::xml_node StorageXml::child(pugi::xml_node parent, const char* name) const {
  const pugi::xml_node node = parent.child(name);
  if (!node) fail(parent, fmt::format("<{:.40}> has no <{}>", parent.name(), name));
  if (const pugi::xml_node again = node.next_sibling(name)) {
    fail(again, fmt::format("<{}> is given twice", name));
  }
  return node;
}

std::vector<pugi::xml_node> StorageXml::items(pugi::xml_node list) const {
  std::vector<pugi::xml_node> items;
  for (const pugi::xml_node item : list) {
    if (std::string_view(item.name()) != "_") {
      fail(item, fmt::format("<{}> is a list, so it may hold only <_> items", list.name()));
    }
    items.push_back(item);
  }
  return items;
}

std::vector<double> StorageXml::numbers(pugi::xml_node node) const {
  std::vector<double> numbers;
  // A comment splits the text in parts.
  for (const pugi::xml_node part : node) {
    if (part.type() == pugi::node_element) {
      fail(part, fmt::format("<{}> may hold only numbers", node.name()));
    }
    const std::string_view text = part.value();
    for (const char* word = std::ranges::find_if_not(text, is_space); word != text.end();) {
      const char* end = std::find_if(word, text.end(), is_space);
      double number = 0;
      const auto [stop, status] = std::from_chars(word + (*word == '+' ? 1 : 0), end, number);
      if (status != std::errc() || stop != end) {
        const char* hint = *stop == ',' ? "; numbers take a decimal point, and no commas" : "";
        fail_at(part.offset_debug() + (word - text.begin()),
                fmt::format("'{:.40}' is not a number{}", std::string_view(word, end), hint));
      }
      numbers.push_back(number);
      word = std::find_if_not(end, text.end(), is_space);
    }
  }
  return numbers;
}

std::vector<double> StorageXml::numbers(pugi::xml_node node, size_t count) const {
  std::vector<double> found = numbers(node);
  if (found.size() != count) {
    fail(node,
         fmt::format("<{}> holds {} numbers; it must hold {}", node.name(), found.size(), count));
  }
  return found;
}

int32_t StorageXml::integer(pugi::xml_node node, double number) const {
  using Limits = std::numeric_limits<int32_t>;
  if (number != std::trunc(number) || number < Limits::min() || number > Limits::max()) {
    fail(node, fmt::format("{} in <{}> must be a 32-bit whole number", number, node.name()));
  }
  return static_cast<int32_t>(number);
}

float StorageXml::real(pugi::xml_node node, double number) const {
  const auto narrowed = static_cast<float>(number);
  if (!std::isfinite(narrowed)) {
    fail(node, fmt::format("{} in <{}> must be a finite 32-bit number", number, node.name()));
  }
  return narrowed;
}

void StorageXml::fail(pugi::xml_node node, const std::string& cause) const {
  // An element's offset is that of its name, which follows the "<".
  const ptrdiff_t offset = node.offset_debug() - (node.type() == pugi::node_element ? 1 : 0);
  fail_at(std::max<ptrdiff_t>(offset, 0), cause);
}

void StorageXml::fail_at(size_t offset, const std::string& cause) const {
  const std::string_view before = text_.substr(0, offset);
  const size_t line_start = before.rfind('\n') + 1;  // npos wraps to 0
  throw Error(Fault::usage,
              fmt::format("{}:{}:{}: {}", file_name_, std::ranges::count(before, '\n') + 1,
                          before.size() - line_start + 1, cause));
}

}  // namespace haarness
