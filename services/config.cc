#include "services/config.h"

#include <algorithm>
#include <initializer_list>

#include "core/match/highlights.h"
#include "core/match/input_bytes.h"
#include "core/match/status.h"
#include "core/match/text.h"
#include "reel/limits.h"
#include "toml++/toml.h"

namespace reel {
namespace {

absl::Status OnLine(const toml::source_region& source, std::string_view what) {
  return InvalidArgument("line {}: {}", source.begin.line, what);
}

absl::Status CheckKeys(const toml::table& table, std::initializer_list<std::string_view> known) {
  for (const auto& [key, value] : table) {
    if (std::ranges::count(known, key.str()) == 0)
      return OnLine(key.source(), fmt::format("there is no setting {} here; did you mean {}?",
                                              Quoted(key.str()), Quoted(*known.begin())));
  }
  return absl::OkStatus();
}

// An empty one if it is absent.
absl::StatusOr<const toml::table*> TableIn(const toml::table& parent, std::string_view key) {
  static const toml::table nothing;
  const toml::node* node = parent.get(key);
  if (node == nullptr) return &nothing;
  if (!node->is_table()) return OnLine(node->source(), Quoted(key) + " must be a table");
  return node->as_table();
}

absl::StatusOr<Config> ParseConfig(std::string_view text) {
  toml::table root;
  try {
    root = toml::parse(text);
  } catch (const toml::parse_error& error) {
    return OnLine(error.source(), Printable(error.description()));
  }
  REEL_RETURN_IF_ERROR(CheckKeys(root, {"highlights"}));
  REEL_ASSIGN_OR_RETURN(const toml::table* highlights, TableIn(root, "highlights"));
  REEL_RETURN_IF_ERROR(CheckKeys(*highlights, {"weights"}));
  REEL_ASSIGN_OR_RETURN(const toml::table* weights, TableIn(*highlights, "weights"));
  Config config;
  for (const auto& [type, node] : *weights) {
    if (!node.is_number())
      return OnLine(node.source(),
                    fmt::format("the weight of {} must be a number", Quoted(type.str())));
    const HighlightQuery one{.weights = {{std::string(type.str()), node.value_or(2 * kMaxWeight)}}};
    if (const absl::Status valid = Validate(one); !valid.ok())
      return OnLine(node.source(), Message(valid));
    config.weights.insert(*one.weights.begin());
  }
  return config;
}

}  // namespace

absl::StatusOr<Config> LoadConfig(const std::filesystem::path& path) {
  REEL_ASSIGN_OR_RETURN(const std::shared_ptr<InputBytes> input, InputBytes::OfFile(path));
  if (input->size() > kMaxConfigBytes)
    return InvalidArgument("{}: a configuration may have {} KiB", path.string(),
                           kMaxConfigBytes >> 10);
  REEL_ASSIGN_OR_RETURN(const std::string text, input->Read(0, input->size()));
  absl::StatusOr<Config> config = ParseConfig(text);
  return config.ok() ? config : At(path.string(), config.status());
}

}  // namespace reel
