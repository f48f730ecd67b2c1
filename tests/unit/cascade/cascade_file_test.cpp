#include "cascade/cascade_file.hpp"

#include <gmock/gmock.h>

#include <span>

#include "check/random.hpp"
#include "core/error.hpp"
#include "support/media.hpp"

namespace haarness::test {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

const std::string current_layout = R"(<?xml version="1.0"?>
<opencv_storage><cascade>
<featureType>HAAR</featureType><height>10</height><width>12</width>
<stages><_><stageThreshold>0.5</stageThreshold><weakClassifiers>
<_><internalNodes>0 1 0 2.5e-001 -1 -2 1 -0.125</internalNodes>
<leafValues>-1. 0.25 1.5</leafValues></_>
</weakClassifiers></_></stages>
<features>
<_><rects><_>0 0 12 10 -1.</_><_>6 0 6 10 2.</_></rects></_>
<_><rects><_>4 0 6 4 -1.</_><_>4 0 3 4 2.</_></rects><tilted>1</tilted></_>
</features></cascade></opencv_storage>)";

const std::string old_layout = R"(<opencv_storage><any_name><size>12 10</size>
<stages><_><trees><_>
<_><feature><rects><_>0 0 12 10 -1.</_><_>6 0 6 10 2.</_></rects><tilted>0</tilted></feature>
<threshold>0.25</threshold><left_val>-1</left_val><right_node>1</right_node></_>
<_><feature><rects><_>4 0 6 4 -1.</_><_>4 0 3 4 2.</_></rects><tilted>1</tilted></feature>
<threshold>-0.125</threshold><left_val>0.25</left_val><right_val>1.5</right_val></_>
</_></trees><stage_threshold>0.5</stage_threshold><parent>-1</parent></_></stages>
</any_name></opencv_storage>)";

std::string replaced(std::string text, const std::string& from, const std::string& to) {
  const size_t first = text.find(from);
  EXPECT_NE(first, std::string::npos) << from;
  for (size_t at = first; at != std::string::npos; at = text.find(from, at + to.size())) {
    text.replace(at, from.size(), to);
  }
  return text;
}

template <class Load>
std::string refusal(const Load& load) {
  try {
    load();
  } catch (const Error& error) {
    EXPECT_EQ(error.fault(), Fault::usage);
    return error.what();
  }
  return "it was accepted";
}

std::string refusal_of(const std::string& xml) {
  return refusal([&] { parse_cascade(xml, "c.xml"); });
}

void expect_the_example(const std::string& xml) {
  const auto cascade = parse_cascade(xml, "c.xml");
  const haarness_cascade& view = cascade->view();
  EXPECT_EQ(cascade->window(), (Size{12, 10}));
  EXPECT_EQ(view.facts, HAARNESS_HAS_TILTED | HAARNESS_INTEGER_WEIGHTS | HAARNESS_EXACT_SUMS);
  ASSERT_EQ(view.stage_count, 1);
  EXPECT_EQ(view.stages[0].threshold, 0.5F - 1e-5F);
  const haarness_split splits[] = {
      {{{0, 0, 12, 10, -1}, {6, 0, 6, 10, 2}}, 2, 0, 0.25F, {}, 0, 1},
      {{{4, 0, 6, 4, -1}, {4, 0, 3, 4, 2}}, 2, 1, -0.125F, {}, -1, -2}};
  ASSERT_EQ(view.split_count, 2);
  EXPECT_TRUE(std::ranges::equal(std::as_bytes(std::span(view.splits, 2)),
                                 std::as_bytes(std::span(splits))));
  EXPECT_THAT(std::vector(view.leaves, view.leaves + view.leaf_count),
              testing::ElementsAre(-1, 0.25, 1.5));
}

TEST(CascadeFile, BothLayoutsGiveTheSameCascade) {
  expect_the_example(current_layout);
  expect_the_example(old_layout);
}

TEST(CascadeFile, FilesAsEditorsSaveThemGiveTheSameCascade) {
  expect_the_example("\xEF\xBB\xBF" + current_layout);
  expect_the_example(replaced(current_layout, "\n", "\r\n"));
  expect_the_example(replaced(current_layout, "0.25 1.5", "+0.25 <!-- a -- b -->\t1.5"));
  expect_the_example(replaced(current_layout, "10 2.</_>", "10 2.</_><_>0 0 0 0 0.</_>"));
  std::string utf16 = "\xFF\xFE";
  for (const char letter : current_layout) utf16 += {letter, '\0'};
  expect_the_example(utf16);
}

TEST(CascadeFile, DamageIsNamedWithItsPlace) {
  const std::array<const char*, 3> cases[] = {
      {"0.25 1.5", "0,25 1.5", "c.xml:6:17: '0,25' is not a number; numbers take a decimal point"},
      {"0.25 1.5", "0.25", "c.xml:5:1: a tree of 2 nodes has 2 leaves; it must have 3"},
      {"0.25 1.5", "0.25 1e99", "c.xml:6:1: 1e+99 in <leafValues> must be a finite"},
      {"0.25 1.5", "0.25 nan", "c.xml:6:1: nan in <leafValues> must be a finite"},
      {"-1 -2 1", "-1 -2 2", "c.xml:5:4: a node uses feature 2, but the file has only 2"},
      {"-1 -2 1", "-1 1 1", "c.xml:5:1: node 1 leads to node 1, which is not a later node"},
      {"-1 -2 1", "-1 -3 1", "c.xml:5:1: node 1 leads to leaf 3, which its tree lacks"},
      {"-1 -2 1", "-1 -2147483648 1", "c.xml:5:1: node 1 leads to leaf 2147483648"},
      {" -0.125", "", "c.xml:5:4: <internalNodes> holds 7 numbers; each node takes 4"},
      {"6 0 6 10", "7 0 6 10", "c.xml:9:1: the rectangle 7 0 6 10 does not lie inside the 12x10"},
      {"6 0 6 10", "6 0 6.5 10", "c.xml:9:31: 6.5 in <_> must be a 32-bit whole number"},
      {"4 0 6 4", "3 0 6 4", "c.xml:10:1: the tilted rectangle 3 0 6 4 does not lie inside"},
      {">12<", ">2000<", "c.xml:3:51: the window is 2000x10; each side must be 3 to 1024"},
      {"HAAR", "HOG", "c.xml:3:1: HOG cascades are not supported"},
      {"stageThreshold", "threshold", "c.xml:4:9: <_> has no <stageThreshold>"},
      {"</cascade></opencv_storage>", "", "the file is cut short"},
      {"opencv_storage", "html", "c.xml:2:1: this is not a cascade: it starts with <html>"}};
  for (const auto& [from, to, message] : cases) {
    EXPECT_THAT(refusal_of(replaced(current_layout, from, to)), HasSubstr(message));
  }
  EXPECT_EQ(refusal_of(""), "c.xml: the file is empty");
  EXPECT_THAT(refusal_of(replaced(old_layout, "<right_node>1", "<right_node>5")),
              StartsWith("c.xml:2:19: node 0 leads to node 5"));
}

TEST(CascadeFile, RandomDamageLoadsOrIsRefusedByName) {
  int refused = 0;
  for (int seed = 0; seed < 2000; ++seed) {
    Random random(seed);
    std::string xml = random.one_in(2) ? current_layout : old_layout;
    xml.replace(random.integer(0, std::ssize(xml) - 1), random.integer(0, 3),
                random.pick({"", "-", "9", "99999999999", " 0 ", "<", "<_/>", "e9"}));
    const std::string message = refusal_of(xml);
    if (message == "it was accepted") continue;
    ++refused;
    ASSERT_THAT(message, StartsWith("c.xml:")) << "seed " << seed;
  }
  EXPECT_GT(refused, 1000);
}

TEST(CascadeFile, AStockNameIsFoundOrTheNearestIsOffered) {
  EXPECT_EQ(find_cascade("haarcascade_eye", "/").filename(), "haarcascade_eye.xml");
  EXPECT_EQ(find_cascade("lbpcascade_frontalface.xml", "/").stem(), "lbpcascade_frontalface");
  EXPECT_THAT(refusal([] { find_cascade("haarcascade_frontalface_atl", "/"); }),
              HasSubstr("did you mean 'haarcascade_frontalface_alt'?"));
  EXPECT_THAT(refusal([] { find_cascade("frontalface_default", "/"); }),
              HasSubstr("did you mean 'haarcascade_frontalface_default'?"));
}

TEST(CascadeFile, ARealHogCascadeIsRefusedByName) {
  SKIP_WITHOUT_MEDIA();
  EXPECT_THAT(refusal([] { load_cascade(media_dir() / "cascades/hog_pedestrians.xml"); }),
              HasSubstr("HOG cascades are not supported"));
}

}  // namespace
}  // namespace haarness::test
