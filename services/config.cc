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
  file.Read("killcam", [&](Section& killcam) {
    killcam.Read("seconds_before", config.killcam_seconds_before, 0, kMaxKillCamSeconds);
    killcam.Read("seconds_after", config.killcam_seconds_after, 0, kMaxKillCamSeconds);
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
