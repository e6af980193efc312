#pragma once

#include <algorithm>
#include <vector>

namespace gpuvet {

/// Appends `item` unless it is already present.
template <class T>
void append_new(std::vector<T>& items, const T& item) {
  if (std::ranges::find(items, item) == items.end()) {
    items.push_back(item);
  }
}

template <class T>
void append_all(std::vector<T>& items, const std::vector<T>& more) {
  items.insert(items.end(), more.begin(), more.end());
}

template <class T, class... Lists>
std::vector<T> concat(std::vector<T> items, const Lists&... more) {
  (append_all<T>(items, more), ...);
  return items;
}

}  // namespace gpuvet
