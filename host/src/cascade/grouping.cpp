// Two hits are alike where each pair of edges is within a tolerance, and a group is a connected
// component. Hits of one size are binned in square cells as wide as their tolerance allows, so all
// hits in a cell are alike. It remains to join cells, and only a few lie within reach of each.
#include "cascade/grouping.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numeric>
#include <span>
#include <utility>

namespace haarness {
namespace {

constexpr double eps = 0.2;

int tolerance(const Detection& a, const Detection& b) {
  return static_cast<int>(eps * (std::min(a.width, b.width) + std::min(a.height, b.height)) * 0.5);
}

// A rectangle of positions, bounds included.
struct Range {
  int left, top, right, bottom;

  static Range of(const Detection& hit) { return {hit.x, hit.y, hit.x, hit.y}; }
  bool empty() const { return left > right || top > bottom; }
  bool meets(const Range& other) const {
    return left <= other.right && other.left <= right && top <= other.bottom && other.top <= bottom;
  }
  Range operator+(const Range& other) const {
    return {left + other.left, top + other.top, right + other.right, bottom + other.bottom};
  }
  Range operator|(const Range& other) const {
    return {std::min(left, other.left), std::min(top, other.top), std::max(right, other.right),
            std::max(bottom, other.bottom)};
  }
};

// Where the origin of a hit of b's size may lie, from that of a hit of a's size, if they are alike.
Range reach(const Detection& a, const Detection& b) {
  const int most = tolerance(a, b);
  const int wider = b.width - a.width;
  const int taller = b.height - a.height;
  return {-most - std::min(wider, 0), -most - std::min(taller, 0), most - std::max(wider, 0),
          most - std::max(taller, 0)};
}

// Sorts as (high, low) does. Neither is negative.
uint64_t key_of(int high, int low) { return static_cast<uint64_t>(high) << 32U | low; }

// Visits the items, sorted by key_of(row, column), whose row and column lie in `range`.
template <class Item, class Visit>
void for_each_in(std::span<Item> items, const Range& range, const Visit& visit) {
  if (range.right < 0) return;
  auto item = items.begin();
  for (int row = std::max(range.top, 0); row <= range.bottom; ++row) {
    const uint64_t first = key_of(row, std::max(range.left, 0));
    item = std::partition_point(item, items.end(), [=](const Item& it) { return it.key < first; });
    for (; item != items.end() && item->key <= key_of(row, range.right); ++item) visit(*item);
  }
}

struct Binned {
  uint64_t size;
  uint64_t cell;
  const Detection* hit;
};

struct Cell {
  uint64_t key;
  std::span<const Binned> members;
  Range bounds;
  Cell* parent;  // towards the cell that stands for the component, whose parent is null
  int group;
};

Cell& root_of(Cell& start) {
  Cell* cell = &start;
  while (cell->parent != nullptr) {
    if (cell->parent->parent != nullptr) cell->parent = cell->parent->parent;
    cell = cell->parent;
  }
  return *cell;
}

bool any_alike(const Cell& a, const Cell& b, const Range& offsets) {
  return std::ranges::any_of(a.members, [&](const Binned& from) {
    const Range target = Range::of(*from.hit) + offsets;
    return target.meets(b.bounds) && std::ranges::any_of(b.members, [&](const Binned& to) {
             return target.meets(Range::of(*to.hit));
           });
  });
}

// The cells that hold the hits of one size.
struct Grid {
  const Detection* sample;
  int cell_side;
  std::span<Cell> cells;
};

void join_grids(const Grid& from, const Grid& to, const Range& offsets) {
  for (Cell& cell : from.cells) {
    const Range target = cell.bounds + offsets;
    const int side = to.cell_side;
    const Range places{target.left / side, target.top / side, target.right / side,
                       target.bottom / side};
    for_each_in(to.cells, places, [&](Cell& other) {
      if (!target.meets(other.bounds)) return;
      Cell& a = root_of(cell);
      Cell& b = root_of(other);
      if (&a != &b && any_alike(cell, other, offsets)) std::max(&a, &b)->parent = std::min(&a, &b);
    });
  }
}

std::vector<Binned> bin_hits(std::span<const Detection> hits) {
  std::vector<Binned> binned;
  binned.reserve(hits.size());
  for (const Detection& hit : hits) {
    const int side = tolerance(hit, hit) + 1;
    binned.push_back({key_of(hit.width, hit.height), key_of(hit.y / side, hit.x / side), &hit});
  }
  std::ranges::sort(binned, {}, [](const Binned& it) { return std::pair(it.size, it.cell); });
  return binned;
}

// Each cell's parents lead to its component's first cell.
std::vector<Cell> connect_cells(std::span<const Binned> binned) {
  std::vector<Cell> cells;
  cells.reserve(binned.size());  // so that grids can point into it while it grows
  std::vector<Grid> grids;
  for (const Binned& it : binned) {
    const bool new_size = cells.empty() || cells.back().members[0].size != it.size;
    if (new_size || cells.back().key != it.cell) {
      cells.push_back({it.cell, {&it, 0}, Range::of(*it.hit), nullptr, 0});
      if (new_size) grids.push_back({it.hit, tolerance(*it.hit, *it.hit) + 1, {&cells.back(), 0}});
      grids.back().cells = {grids.back().cells.data(), &cells.back() + 1};
    }
    Cell& cell = cells.back();
    cell.members = {cell.members.data(), &it + 1};
    cell.bounds = cell.bounds | Range::of(*it.hit);
  }
  for (auto from = grids.begin(); from != grids.end(); ++from) {
    for (auto to = from; to != grids.end(); ++to) {
      const Range offsets = reach(*from->sample, *to->sample);
      if (!offsets.empty()) join_grids(*from, *to, offsets);
    }
  }
  return cells;
}

struct Sums {
  int64_t x = 0, y = 0, width = 0, height = 0;
  int count = 0;
  double score = -INFINITY;

  void add(const Detection& hit) {
    x += hit.x;
    y += hit.y;
    width += hit.width;
    height += hit.height;
    ++count;
    score = std::max(score, hit.score);
  }

  Detection mean() const {
    const float share = 1.F / static_cast<float>(count);
    const auto scaled = [share](int64_t sum) {
      return static_cast<int>(std::lrint(static_cast<float>(sum) * share));
    };
    return {scaled(y), scaled(x), scaled(width), scaled(height), count, score};
  }
};

std::vector<Detection> average_components(std::span<Cell> cells, int min_neighbors) {
  std::vector<Sums> components;
  for (Cell& cell : cells) {
    if (cell.parent == nullptr) {
      cell.group = static_cast<int>(components.size());
      components.emplace_back();
    }
    Sums& sums = components[root_of(cell).group];
    for (const Binned& member : cell.members) sums.add(*member.hit);
  }
  std::vector<Detection> groups;
  for (const Sums& sums : components) {
    if (sums.count > min_neighbors) groups.push_back(sums.mean());
  }
  return groups;
}

// Drops each group that lies inside a stronger one.
std::vector<Detection> drop_enclosed(std::span<const Detection> groups) {
  constexpr int band_height = 16;
  struct Entry {
    uint64_t key;
    const Detection* group;
    bool dropped;
  };
  std::vector<Entry> entries;
  for (const Detection& group : groups) {
    entries.push_back({key_of(group.y / band_height, group.x), &group, false});
  }
  std::ranges::sort(entries, {}, &Entry::key);
  for (const Detection& outer : groups) {
    const auto dx = static_cast<int>(std::lrint(outer.width * eps));
    const auto dy = static_cast<int>(std::lrint(outer.height * eps));
    const Range edges{outer.x - dx, outer.y - dy, outer.x + outer.width + dx,
                      outer.y + outer.height + dy};
    const Range places{edges.left, edges.top / band_height, edges.right,
                       edges.bottom / band_height};
    for_each_in(std::span(entries), places, [&](Entry& entry) {
      const Detection& inner = *entry.group;
      const bool inside = inner.y >= edges.top && inner.x + inner.width <= edges.right &&
                          inner.y + inner.height <= edges.bottom;
      const bool weaker = outer.neighbors > std::max(3, inner.neighbors) || inner.neighbors < 3;
      if (&inner != &outer && inside && weaker) entry.dropped = true;
    });
  }
  std::vector<Detection> kept;
  for (const Entry& entry : entries) {
    if (!entry.dropped) kept.push_back(*entry.group);
  }
  return kept;
}

}  // namespace

std::vector<Detection> group_hits(std::vector<Detection> hits, int min_neighbors) {
  if (min_neighbors <= 0) return hits;
  const std::vector<Binned> binned = bin_hits(hits);
  std::vector<Cell> cells = connect_cells(binned);
  return drop_enclosed(average_components(cells, min_neighbors));
}

}  // namespace haarness
