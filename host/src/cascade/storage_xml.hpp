#pragma once

#include <pugixml.hpp>

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "core/error.hpp"

namespace haarness {

// An XML file in the form of OpenCV's FileStorage: a list's items are elements named "_", and
// numbers are separated by white space. Every fault is a usage error with the line and column.
class StorageXml {
 public:
  // `text` must outlive this.
  StorageXml(std::string_view text, std::string file_name);

  // The first element inside opencv_storage.
  pugi::xml_node content() const;
  // The child that must be there.
  pugi::xml_node child(pugi::xml_node parent, const char* name) const;
  std::vector<pugi::xml_node> items(pugi::xml_node list) const;

  std::vector<double> numbers(pugi::xml_node node) const;
  std::vector<double> numbers(pugi::xml_node node, size_t count) const;
  // These narrow a number that was read from `node`.
  int32_t integer(pugi::xml_node node, double number) const;
  float real(pugi::xml_node node, double number) const;
  // These read an element that holds one number.
  int32_t integer(pugi::xml_node node) const { return integer(node, numbers(node, 1)[0]); }
  float real(pugi::xml_node node) const { return real(node, numbers(node, 1)[0]); }

  [[noreturn]] void fail(pugi::xml_node node, const std::string& cause) const;

  // Runs `check`, and gives an error from it the place of `node`.
  template <class Check>
  auto at(pugi::xml_node node, const Check& check) const {
    try {
      return check();
    } catch (const Error& error) {
      fail(node, error.what());
    }
  }

 private:
  [[noreturn]] void fail_at(size_t offset, const std::string& cause) const;

  std::string_view text_;
  std::string file_name_;
  pugi::xml_document document_;
};

}  // namespace haarness
