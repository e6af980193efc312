#include <bit>
#include <cstdlib>

#include "core/text/text.h"
#include "sim/image/module_image.h"
#include "sim/image/tokens.h"

namespace gpuvet::sim {
namespace {

struct ScalarType {
  std::uint64_t bytes = 0;  // 0 for a type that the scanner does not know.
  bool is_real = false;
};

ScalarType take_type(Tokens& tokens) {
  ScalarType type;
  for (;;) {
    if (tokens.accept("int") || tokens.accept("unsigned") || tokens.accept("signed")) {
      type.bytes = type.bytes == 0 ? 4 : type.bytes;
    } else if (tokens.accept("char")) {
      type.bytes = 1;
    } else if (tokens.accept("short")) {
      type.bytes = 2;
    } else if (tokens.accept("long")) {
      type.bytes = 8;
    } else if (tokens.peek() == "float" || tokens.peek() == "double") {
      type = {tokens.take() == "float" ? 4U : 8U, true};
    } else if (!tokens.accept("volatile") && !tokens.accept("const")) {
      return type;
    }
  }
}

std::uint64_t take_value(Tokens& tokens, const ScalarType& type) {
  const bool negative = tokens.accept("-");
  const std::string word(tokens.take());
  if (type.is_real) {
    char* end = nullptr;
    const double value = (negative ? -1 : 1) * std::strtod(word.c_str(), &end);
    if (*end == '\0' || std::string_view(end) == "f") {
      return type.bytes == 8 ? std::bit_cast<std::uint64_t>(value)
                             : std::bit_cast<std::uint32_t>(static_cast<float>(value));
    }
  } else if (const auto value = parse_literal(word)) {
    return negative ? -*value : *value;
  }
  tokens.reject("an initial value must be a plain number");
}

/// Returns nullopt for a function, or for a variable of an unknown type.
std::optional<GlobalSymbol> take_variable(Tokens& tokens) {
  const ScalarType type = take_type(tokens);
  if (type.bytes == 0 || !is_identifier(tokens.peek())) {
    return std::nullopt;
  }
  GlobalSymbol variable{.name = std::string(tokens.take())};
  if (tokens.peek() != "[" && tokens.peek() != "=" && tokens.peek() != ";") {
    return std::nullopt;
  }
  variable.bytes = tokens.take_array_bytes(type.bytes);
  if (tokens.accept("=")) {
    const bool is_list = tokens.accept("{");
    while (tokens.peek() != "}" && tokens.peek() != ";") {
      append_bits(variable.initial, take_value(tokens, type), type.bytes);
      tokens.accept(",");
    }
    if ((is_list && !tokens.accept("}")) || variable.initial.size() > variable.bytes) {
      tokens.reject("the values do not fit " + variable.name);
    }
  }
  tokens.expect(";");
  return variable;
}

void skip_launch_bounds(Tokens& tokens) {
  if (tokens.accept("__launch_bounds__")) {
    tokens.expect("(");
    tokens.skip_group("(", ")");
  }
}

std::string take_kernel_name(Tokens& tokens) {
  skip_launch_bounds(tokens);
  tokens.expect("void");
  skip_launch_bounds(tokens);
  const std::string_view name = tokens.take();
  if (!is_identifier(name) || !tokens.accept("(")) {
    tokens.reject("expected a kernel's name and its parameters");
  }
  tokens.skip_group("(", ")");
  return std::string(name);
}

class SourceScanner {
 public:
  explicit SourceScanner(std::string_view source) : tokens_(source) {}

  ModuleImage scan() {
    while (!tokens_.peek().empty()) {
      step();
    }
    if (depth_ != 0) {
      tokens_.reject("a brace is not closed");
    }
    return image_;
  }

 private:
  void step() {
    if (tokens_.peek() == "#") {
      const std::string_view directive = trim(tokens_.take_line().substr(1));
      if (directive.starts_with("error")) {
        tokens_.reject('#' + std::string(directive));
      }
      return;
    }
    const std::string_view token = tokens_.take();
    if (token == "extern") {
      step_after_extern();
    } else if (token == "__global__" && c_block_depth_) {
      add_kernel();
    } else if (token == "__device__" || token == "__constant__") {
      if (auto variable = take_variable(tokens_)) {
        image_.globals.push_back(*std::move(variable));
      }
    } else if (token == "__shared__" && kernel_depth_) {
      image_.kernels.back().shared_bytes += take_variable(tokens_).value_or(GlobalSymbol{}).bytes;
    } else if (token == "{") {
      ++depth_;
    } else if (token == "}") {
      close_brace();
    }
  }

  // Only extern "C" kernels are recorded, because other kernels' names are mangled.
  void step_after_extern() {
    if (!tokens_.accept("\"C\"")) {
      tokens_.accept("__shared__");  // Dynamic shared memory has no static size.
    } else if (tokens_.accept("{")) {
      c_block_depth_ = depth_++;
    } else if (tokens_.accept("__global__")) {
      add_kernel();
    }
  }

  void add_kernel() {
    std::string name = take_kernel_name(tokens_);
    if (!tokens_.accept(";")) {
      tokens_.expect("{");
      image_.kernels.push_back({std::move(name)});
      kernel_depth_ = depth_++;
    }
  }

  void close_brace() {
    if (--depth_ < 0) {
      tokens_.reject("a brace closes nothing");
    }
    for (std::optional<int>* const opened_at : {&kernel_depth_, &c_block_depth_}) {
      if (*opened_at == depth_) {
        opened_at->reset();
      }
    }
  }

  Tokens tokens_;
  ModuleImage image_;
  int depth_ = 0;
  std::optional<int> kernel_depth_;  // The brace depth outside the current kernel's body.
  std::optional<int> c_block_depth_;
};

}  // namespace

ModuleImage scan_source(std::string_view source) {
  return SourceScanner(source).scan();
}

}  // namespace gpuvet::sim
