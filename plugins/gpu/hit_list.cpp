#include "hit_list.hpp"

#include <algorithm>
#include <limits>

namespace haarness::gpu {
namespace {

constexpr size_t first_capacity = 32768;
constexpr size_t spare_hits = 512;

static_assert(sizeof(Hit) == sizeof(haarness_hit) &&
              offsetof(Hit, score_bits) == offsetof(haarness_hit, score));

}  // namespace

HitList::HitList(Device& device) : device_(&device) { reserve(first_capacity); }

void HitList::start_download(Queue& queue) {
  likely_ = std::min(capacity_, kept_ + kept_ / 2 + spare_hits);
  kept_ = 0;
  download(queue, 0, 1 + likely_);
}

bool HitList::grow_if_full() {
  const size_t found = items()->level;
  if (found <= capacity_) return false;
  reserve(std::min<size_t>(found + found / 2, std::numeric_limits<int32_t>::max()));
  return true;
}

void HitList::finish_download(Queue& queue) {
  const size_t found = items()->level;
  if (found > likely_) {
    download(queue, 1 + likely_, 1 + found);
    queue.finish();
  }
  Hit* first = items() + 1;
  kept_ = std::remove_if(first, first + found, [](const Hit& hit) { return hit.skipped; }) - first;
}

// A failure leaves the list as it was.
void HitList::reserve(size_t capacity) {
  const size_t bytes = (1 + capacity) * sizeof(Hit);
  Memory on_device = allocate(*device_, bytes);
  on_host_ = allocate(*device_, HAARNESS_PINNED, bytes);
  on_device_ = std::move(on_device);
  capacity_ = capacity;
}

void HitList::download(Queue& queue, size_t first_item, size_t end_item) {
  const size_t bytes = (end_item - first_item) * sizeof(Hit);
  haarness_buffer from = buffer_of(on_device_, bytes);
  haarness_buffer to = buffer_of(on_host_, bytes);
  from.offset_bytes = to.offset_bytes = first_item * sizeof(Hit);
  queue.copy(bytes, 1, from, to);
}

}  // namespace haarness::gpu
