#include <map>
#include <set>

#include "core/text/text.h"
#include "sim/image/architectures.h"
#include "sim/image/formats.h"
#include "sim/image/tokens.h"

namespace gpuvet::sim {
namespace {

/// Reads the declarations. In function bodies it checks only that the braces match.
class PtxReader {
 public:
  explicit PtxReader(std::string_view text) : tokens_(text) {}

  ModuleImage read() {
    read_header();
    while (!tokens_.peek().empty()) {
      read_statement();
    }
    return image_;
  }

 private:
  void read_header() {
    tokens_.expect(".version");
    const std::vector<std::string> parts = split(tokens_.take(), '.');
    const auto major = parse_literal(parts.front());
    const auto minor = parse_literal(parts.back());
    if (parts.size() != 2 || !major || !minor || *major > 99 || *minor > 9) {
      tokens_.reject("expected a version such as 8.0");
    }
    image_.ptx_version = static_cast<int>(10 * *major + *minor);
    tokens_.expect(".target");
    image_.architecture = tokens_.take();
    if (sm_number(image_.architecture) == 0) {
      tokens_.reject("expected a target such as sm_80");
    }
    while (tokens_.accept(",")) {
      tokens_.take();
    }
  }

  void read_statement() {
    if (tokens_.peek() == ".file") {
      tokens_.take_line();
      return;
    }
    const std::string_view word = tokens_.take();
    if (word == ".address_size") {
      tokens_.take();
    } else if (word == ".global" || word == ".const") {
      for (GlobalSymbol& variable : read_variables()) {
        image_.globals.push_back(std::move(variable));
      }
    } else if (word == ".shared") {
      for (const GlobalSymbol& variable : read_variables()) {
        module_shared_[variable.name] = variable.bytes;
      }
    } else if (word == ".entry") {
      const std::string name = read_name();
      if (const auto shared_bytes = read_body()) {
        image_.kernels.push_back({name, *shared_bytes});
      }
    } else if (word == ".func" || word == ".section" || word == ".extern" || word == ".pragma" ||
               word == ".alias") {
      read_body();
    } else if (word != ".visible" && word != ".weak" && word != ".common") {
      tokens_.reject("syntax error at '" + printable(word.substr(0, 40)) + "'");
    }
  }

  std::string read_name() {
    const std::string_view name = tokens_.take();
    if (!is_identifier(name)) {
      tokens_.reject("expected a name");
    }
    return std::string(name);
  }

  /// Returns the static shared memory that the body uses, or nullopt if the statement has no body.
  std::optional<std::uint64_t> read_body() {
    while (!tokens_.accept("{")) {
      if (tokens_.take() == ";") {
        return std::nullopt;
      }
    }
    std::uint64_t shared_bytes = 0;
    std::set<std::string_view> counted;
    for (std::size_t depth = 1; depth != 0;) {
      const std::string_view token = tokens_.take();
      depth += token == "{" ? 1 : 0;
      depth -= token == "}" ? 1 : 0;
      if (token == ".shared") {
        for (const GlobalSymbol& variable : read_variables()) {
          shared_bytes += variable.bytes;
        }
      } else if (const auto used = module_shared_.find(token);
                 used != module_shared_.end() && counted.insert(token).second) {
        shared_bytes += used->second;
      }
    }
    return shared_bytes;
  }

  /// Returns the sizes of one scalar and of one element, which may be a vector.
  std::pair<std::uint64_t, std::uint64_t> read_type() {
    std::uint64_t bits = 0;
    std::uint64_t lanes = 1;
    while (tokens_.peek().starts_with('.')) {
      const std::string_view word = tokens_.take();
      if (word == ".align") {
        tokens_.take();
      } else if (tokens_.accept("(")) {
        tokens_.skip_group("(", ")");
      } else if (word == ".v2" || word == ".v4") {
        lanes = word.back() - '0';
      } else if (word.size() > 2) {
        bits = parse_literal(word.substr(2)).value_or(0);
      }
    }
    if (bits == 0 || bits % 8 != 0 || bits > 128) {
      tokens_.reject("expected a type such as .b32");
    }
    return {bits / 8, lanes * bits / 8};
  }

  std::vector<GlobalSymbol> read_variables() {
    const auto [scalar_bytes, element_bytes] = read_type();
    std::vector<GlobalSymbol> variables;
    do {
      GlobalSymbol variable{.name = read_name()};
      variable.bytes = tokens_.take_array_bytes(element_bytes);
      if (tokens_.accept("=")) {
        variable.initial = read_values(scalar_bytes);
      }
      if (variable.initial.size() > variable.bytes) {
        tokens_.reject("too many values for " + variable.name);
      }
      variables.push_back(std::move(variable));
    } while (tokens_.accept(","));
    tokens_.expect(";");
    return variables;
  }

  /// Values that are not literals, such as addresses, become 0.
  std::string read_values(std::uint64_t scalar_bytes) {
    std::string memory;
    int depth = 0;
    do {
      while (tokens_.accept("{")) {
        ++depth;
      }
      const bool negative = tokens_.accept("-");
      std::string word(tokens_.take());
      if (word.starts_with("0f") || word.starts_with("0d")) {
        word[1] = 'x';  // PTX writes a float as its hexadecimal bits.
      }
      const std::uint64_t bits = parse_literal(word).value_or(0);
      append_bits(memory, negative ? -bits : bits, scalar_bytes);
      while (tokens_.peek() != "," && tokens_.peek() != ";") {
        depth -= tokens_.take() == "}" ? 1 : 0;
      }
    } while (depth > 0 && tokens_.accept(","));
    return memory;
  }

  Tokens tokens_;
  ModuleImage image_{.format = ImageFormat::ptx};
  std::map<std::string, std::uint64_t, std::less<>> module_shared_;
};

}  // namespace

ModuleImage read_ptx(std::string_view text) {
  return PtxReader(text).read();
}

}  // namespace gpuvet::sim
