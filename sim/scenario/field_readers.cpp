#include "sim/scenario/field_readers.h"

#include "core/text/text.h"

namespace gpuvet::sim {

void reject_field(const FieldReader& io, const char* name, std::string_view reason) {
  throw UsageError(fmt::format("{} {}", io.path_of(name), reason));
}

void require_field(FieldReader& io, const char* name) {
  if (io.find(name) == nullptr) {
    reject_field(io, name, "is missing");
  }
}

void forbid_field(FieldReader& io, const char* name, std::string_view reason) {
  if (io.find(name) != nullptr) {
    reject_field(io, name, reason);
  }
}

void check_text(const std::string& text, const std::string& path, std::size_t max_bytes) {
  require_json(!text.empty() && text.size() <= max_bytes && printable(first_line(text)) == text,
               path, fmt::format("one line of text, of 1 to {} bytes", max_bytes));
}

void read_text(FieldReader& io, const char* name, std::string& text, std::size_t max_bytes) {
  if (io.find(name) != nullptr) {
    io(name, text);
    check_text(text, io.path_of(name), max_bytes);
  }
}

void read_number(FieldReader& io, const char* name, double& number, double min, double max) {
  if (io.find(name) != nullptr) {
    io(name, number);
    require_json(number >= min && number <= max, io.path_of(name),
                 fmt::format("a number from {} to {}", min, max));
  }
}

std::vector<FieldReader> read_objects(FieldReader& io, const char* name, std::size_t max_entries) {
  std::vector<FieldReader> readers;
  if (const Json* const list = io.find(name)) {
    require_json(list->is_array() && list->size() <= max_entries, io.path_of(name),
                 fmt::format("a list of at most {} entries", max_entries));
    for (const Json& entry : *list) {
      readers.emplace_back(entry, fmt::format("{}[{}]", io.path_of(name), readers.size()));
    }
  }
  return readers;
}

void restrict_to_vendor(FieldReader& io, Vendor owner, Vendor vendor,
                        std::initializer_list<const char*> names) {
  for (const char* const name : names) {
    if (vendor != owner) {
      forbid_field(io, name, fmt::format("is only for the vendor {}", name_of(owner)));
    }
  }
}

}  // namespace gpuvet::sim
