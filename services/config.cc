#include "services/config.h"

#include <algorithm>
#include <type_traits>
#include <vector>

#include "fmt/format.h"

#include "core/match/highlights.h"
#include "core/match/input_bytes.h"
#include "core/match/status.h"
#include "core/match/text.h"
#include "reel/limits.h"
#include "toml++/toml.h"

namespace reel {
namespace {

// One table of the file. It notes what it is asked for, so that it can refuse the rest.
class Section {
 public:
  Section(const toml::table* table, absl::Status& status) : table_(table), status_(status) {}

  void Read(std::string_view key, const std::function<void(Section&)>& read) {
    const toml::node* node = Find(key);
    if (node == nullptr) return;
    if (!node->is_table()) return Fail(node->source(), Quoted(key) + " must be a table");
    Section section(node->as_table(), status_);
    read(section);
    section.RefuseTheRest();
  }

  template <class Number>
  void Read(std::string_view key, Number& value, double least, double most) {
    constexpr bool kWhole = std::is_integral_v<Number>;
    const toml::node* node = Find(key);
    if (node == nullptr) return;
    const double number = node->value_or(least - 1);
    if ((kWhole ? node->is_integer() : node->is_number()) && number >= least && number <= most) {
      value = static_cast<Number>(number);
    } else {
      Fail(node->source(), fmt::format("{} must be a {}number from {} to {}", Quoted(key),
                                       kWhole ? "whole " : "", least, most));
    }
  }

  void Read(std::string_view key, bool& value) {
    ReadExactly(Find(key), key, "true or false", value);
  }
  void Read(std::string_view key, std::string& value) {
    ReadExactly(Find(key), key, "text in quotes", value);
  }

  void ReadOrigins(std::string_view key, std::vector<std::string>& origins) {
    constexpr std::string_view kWhat =
        R"(a list of origins, such as ["https://example.com"], or ["*"])";
    const toml::node* node = Find(key);
    if (node == nullptr) return;
    if (!node->is_array())
      return Fail(node->source(), fmt::format("{} must be {}", Quoted(key), kWhat));
    for (const toml::node& item : *node->as_array()) {
      const std::string& origin = origins.emplace_back(item.value_or(""));
      const size_t host = origin.find("://");
      if (origin != "*" &&
          (host == std::string::npos || origin.find('/', host + 3) != std::string::npos))
        Fail(item.source(), fmt::format("{} must be {}", Quoted(key), kWhat));
    }
  }

  void Read(Weights& weights) {
    for (const auto& [type, node] : *table_) {
      known_.push_back(type.str());
      if (!node.is_number())
        return Fail(node.source(),
                    fmt::format("the weight of {} must be a number", Quoted(type.str())));
      const HighlightQuery one{
          .weights = {{std::string(type.str()), node.value_or(2 * kMaxWeight)}}};
      if (const absl::Status valid = Validate(one); !valid.ok())
        return Fail(node.source(), Message(valid));
      weights.insert(*one.weights.begin());
    }
  }

  void RefuseTheRest() {
    for (const auto& [key, value] : *table_) {
      if (std::ranges::count(known_, key.str()) > 0) continue;
      return Fail(key.source(), fmt::format("there is no setting {} here; did you mean \"{}\"?",
                                            Quoted(key.str()), fmt::join(known_, "\" or \"")));
    }
  }

  void Fail(const toml::source_region& source, std::string_view what) {
    status_.Update(InvalidArgument("line {}: {}", source.begin.line, what));
  }

 private:
  template <class Value>
  void ReadExactly(const toml::node* node, std::string_view key, std::string_view what,
                   Value& value) {
    if (node == nullptr) return;
    const std::optional<Value> given = node->value_exact<Value>();
    given ? void(value = *given)
          : Fail(node->source(), fmt::format("{} must be {}", Quoted(key), what));
  }

  const toml::node* Find(std::string_view key) { return table_->get(known_.emplace_back(key)); }

  const toml::table* table_;
  absl::Status& status_;
  std::vector<std::string_view> known_;
};

void Describe(Section& file, Config& config) {
  constexpr double kPlenty = 1'000'000;
  file.Read("highlights", [&](Section& highlights) {
    highlights.Read("weights", [&](Section& weights) { weights.Read(config.weights); });
  });
  file.Read("http", [&](Section& http) {
    http.Read("tls", config.http.tls);
    http.ReadOrigins("cors_origins", config.http.cors_origins);
    http.Read("cache_seconds", config.http.cache_seconds, 0, 100 * kPlenty);
    http.Read("viewer", config.http.viewer);
  });
  file.Read("killcam", [&](Section& killcam) {
    killcam.Read("seconds_before", config.killcam_seconds_before, 0, kMaxKillCamSeconds);
    killcam.Read("seconds_after", config.killcam_seconds_after, 0, kMaxKillCamSeconds);
  });
  file.Read("retention", [&](Section& retention) {
    retention.Read("days", config.retention.days, 0, kPlenty);
    retention.Read("gb", config.retention.gb, 0, kPlenty);
    retention.Read("pin_highlights", config.retention.pin_highlights, 0, kMaxHighlights);
  });
  file.Read("service", [&](Section& service) {
    service.Read("memory_mb", config.memory_mb, 64, kPlenty);
    service.Read("reserve_mb", config.reserve_mb, 0, 1000 * kPlenty);
    service.Read("abandon_after_seconds", config.abandon_after_seconds, 5, kPlenty);
    service.Read("drain_seconds", config.drain_seconds, 0, 3600);
  });
  file.Read("tokens", [&](Section& tokens) {
    tokens.Read("streams", config.tokens.streams, 1, kPlenty);
    tokens.Read("requests_a_second", config.tokens.requests_a_second, 1, kPlenty);
  });
}

}  // namespace

absl::StatusOr<Config> LoadConfig(const std::filesystem::path& path) {
  REEL_ASSIGN_OR_RETURN(const std::string text,
                        ReadSmallFile(path, "a configuration", kMaxConfigBytes));
  toml::table root;
  absl::Status status;
  Section file(&root, status);
  try {
    root = toml::parse(text);
  } catch (const toml::parse_error& error) {
    file.Fail(error.source(), Printable(error.description()));
  }
  Config config;
  Describe(file, config);
  file.RefuseTheRest();
  REEL_RETURN_IF_ERROR(At(path.string(), status));
  return config;
}

}  // namespace reel
